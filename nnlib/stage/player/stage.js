// The component: joins scene, view, clock and controls, and reports what the viewer does.
import { Playback, handleKey } from "./playback.js";
import { Pointer } from "./pointer.js";
import { fillLegend } from "./toolbar.js";
import { formatNumber, readOptions, readScene, textOf } from "./unpack.js";
import { View, actPosition } from "./view.js";

const ROOM_FOR_PAGE = { normal: 270, large: 315 }; // px of the window that the canvas leaves free
const STILL_HEIGHT = 210;

const stepInAddress = () => Number(new URLSearchParams(location.search).get("at") ?? -1);

class Stage {
  detailed = false;

  constructor(root) {
    this.part = (name) => root.querySelector(`.${name}`);
    this.element = this.part("stage");
    this.view = new View(this.part("picture"));
    this.playback = new Playback(() => this.show());
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.pointer = new Pointer(this, this.view.canvas, this.part("tip"), signal);

    const actions = {
      play: () => this.playback.toggle(),
      back: () => this.playback.step(-1),
      forward: () => this.playback.step(1),
      undo: () => this.report({ name: "undo" }),
      clear: () => this.report({ name: "clear" }),
      details: () => {
        this.part("details").ariaExpanded = this.detailed = !this.detailed;
        this.refresh(true);
      },
      share: () => this.share(),
    };
    for (const [name, action] of Object.entries(actions)) this.part(name).onclick = action;
    this.part("scrubber").oninput = ({ target }) => this.playback.seek(+target.value);
    this.part("speed").onchange = ({ target }) => (this.playback.speed = +target.value);
    // After a click the keys should drive playback, not repeat that click.
    this.element.onclick = ({ target, detail }) =>
      detail && target.closest("button, input")?.blur();
    document.addEventListener(
      "keydown",
      (event) => this.scene.still || handleKey(event, this.playback, root.host),
      { signal },
    );
    // Back and Forward bring their own paused step, whether or not the scene changes.
    addEventListener("popstate", () => this.options.leads && this.goTo(stepInAddress()), {
      signal,
    });
    addEventListener("resize", () => this.refresh(), { signal });
    this.watcher = new ResizeObserver(() => this.refresh());
    this.watcher.observe(this.part("ruler"));
    // A change of theme recolours the ruler, and the end of that transition is our only notice of it.
    this.part("ruler").ontransitionend = () => this.refresh();
    document.fonts.addEventListener("loadingdone", () => this.redraw(), { signal });
  }

  get position() {
    return this.playback.position;
  }

  load(scene, options) {
    const fresh = scene !== this.scene;
    if (fresh) this.begin(scene, options);
    else if (this.pointer.strokes.length) this.redraw();
    this.options = options;
    this.pointer.forget();
    this.element.classList.toggle("large", options.large);
    this.part("share").hidden = !options.leads;
    Object.assign(this.part("undo"), {
      textContent: options.undo || "Undo",
      disabled: !options.undo,
      hidden: !options.undo && !scene.drawable,
    });
    this.refresh(fresh);
  }

  /** A new scene opens on its end, or at a link's step. Playing, or drawing while paused, keeps the place. */
  begin(scene, { at }) {
    const { playback } = this;
    const midway = this.scene && playback.frame < playback.last;
    const [playing, keep] = [
      playback.playing,
      midway && (playback.playing || this.pointer.strokes.length),
    ];
    const step = keep ? this.step : at;
    this.scene = scene;
    Object.assign(playback, { last: scene.steps.numbers.length - 1, rate: scene.rate });
    this.goTo(step);
    if (playing && playback.goal < playback.last) playback.toggle();

    this.element.classList.toggle("still", scene.still);
    this.element.classList.toggle("drawable", scene.drawable);
    this.view.canvas.ariaLabel = scene.description;
    this.part("scrubber").max = playback.last;
    fillLegend(this.part("legend"), scene, this.pointer);
  }

  /** Pause at the last frame from `step` or before. A negative step is the end. */
  goTo(step) {
    this.announced = null;
    const steps = this.scene.steps.numbers;
    this.playback.seek(steps.findLastIndex((each) => !(step >= 0) || each <= step));
  }

  /** Lay out and draw at once, so that a resized canvas is never seen blank. */
  refresh(always = false) {
    const { clientWidth: width } = this.element;
    const {
      color: ink,
      backgroundColor: paper,
      borderColor: border,
      fontFamily: font,
    } = getComputedStyle(this.part("ruler"));
    const { large } = this.options;
    const signature = [width, innerHeight, devicePixelRatio, ink, paper, large].join();
    if (!width || (!always && signature === this.signature)) return;
    this.signature = signature;
    const tallest = Math.max(300, innerHeight - ROOM_FOR_PAGE[large ? "large" : "normal"]);
    const theme = { ink, paper, border, font, size: large ? 16 : 12 };
    this.view.arrange(
      this.scene,
      width,
      this.scene.still ? STILL_HEIGHT : tallest,
      theme,
      this.detailed,
    );
    this.part("details").hidden = !this.view.foldsPanels;
    this.show();
    this.element.dataset.scene = this.options.id;
  }

  get step() {
    return this.scene.steps.numbers[this.playback.frame];
  }

  /** The step as a link has it. */
  get at() {
    return this.playback.frame < this.playback.last ? this.step : -1;
  }

  redraw() {
    this.playback.wake();
  }

  show() {
    const { scene, playback, view } = this;
    if (view.scene !== scene) return;
    view.draw(playback.position, this.pointer.pointed);
    this.pointer.drawStrokes(view);

    const write = (name, text) =>
      this.part(name).textContent !== text && (this.part(name).textContent = text);
    const captions = scene.acts.map((act) => {
      const frame = actPosition(scene, act, playback.frame);
      const text = textOf(act.caption, act.caption.values ? 0 : frame, 1, frame);
      return act.title ? `${act.title.split(":")[0]}: ${text.split("\n")[0]}` : text;
    });
    write("caption", captions.join("\n"));
    write(
      "step",
      `Step ${formatNumber(this.step, 0)} of ${formatNumber(scene.steps.numbers.at(-1), 0)}`,
    );
    write("play", playback.playing ? "Pause" : "Play");
    this.part("scrubber").value = playback.frame;
    this.part("scrubber").ariaValueText = this.part("step").textContent;
    if (this.options.leads && !playback.playing && this.announced !== this.at) {
      this.announced = this.at;
      dispatchEvent(new CustomEvent("neural-lab-pause", { detail: this.at }));
    }
  }

  share() {
    this.playback.seek(this.playback.frame);
    this.report({ name: "share" });
  }

  /** Returns the report, which the page marks `received` once Python has it. */
  report(action) {
    const detail = { ...action, at: this.at };
    if (this.options.leads) dispatchEvent(new CustomEvent("neural-lab-report", { detail }));
    return detail;
  }

  close() {
    this.listening.abort();
    this.watcher.disconnect();
    this.playback.stop();
  }
}

// Streamlit calls this again whenever the data changes, and the cleanup only on unmount.
export default function mount({ parentElement: root, data }) {
  const element = root.querySelector(".stage");
  const options = readOptions(data);
  const scene = options.id === element.latest?.options.id ? element.latest.scene : readScene(data);
  element.latest = { options, scene };
  scene.then((ready) => {
    if (element.latest?.options !== options) return; // overtaken by newer data, or unmounted
    // In a frame, as on Community Cloud, keys go to the outer page until this one has the focus.
    if (!element.player && options.leads && top !== self) focus();
    element.player ??= new Stage(root);
    element.player.load(ready, options);
  });
  return () => {
    element.player?.close();
    element.player = element.latest = null;
  };
}
