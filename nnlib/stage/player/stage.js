// The component: joins scene, view, clock and controls, and reports what the viewer does.
import { listenToButtons, offerActions } from "./actions.js";
import { Controls } from "./controls.js";
import { Cursor } from "./cursor.js";
import { Curves } from "./curves.js";
import { Deck } from "./deck.js";
import { fit } from "./fitting.js";
import { focusWhenInView, listenForKeys } from "./keys.js";
import { Playback } from "./playback.js";
import { Pointer } from "./pointer.js";
import { Previews } from "./previews.js";
import { fillLegend, followPlayhead } from "./toolbar.js";
import { readOptions, readScene, payloadOf } from "./unpack.js";
import { View } from "./view.js";
import { writeMoment, writeSentence } from "./words.js";

const stepInAddress = () => Number(new URLSearchParams(location.search).get("at") ?? -1);

class Stage {
  detailed = false;
  trial = null; // while the viewer tries a change: find() gives its scene, if that has arrived
  reports = []; // that Python has yet to answer

  constructor(root, { leads, fills, guest, offline }) {
    const parts = {};
    this.part = (name) => (parts[name] ??= root.querySelector(`.${name}`));
    this.element = this.part("stage");
    this.view = new View(this.part("picture"));
    this.curves = new Curves(this.part("curves"));
    this.playback = new Playback(() => this.show());
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.pointer = new Pointer(this, signal);
    this.cursor = new Cursor(this, signal);
    this.controls = new Controls(this);
    this.previews = new Previews(this);
    this.deck = new Deck(this, (options, bytes) => openOn(root, options, bytes));

    listenToButtons(this, signal);
    listenForKeys(this, root.host, signal);

    if (leads) {
      // Back and Forward bring their own paused step, whether or not the scene changes.
      if (!offline) addEventListener("popstate", () => this.goTo(stepInAddress()), { signal });
      addEventListener("neural-lab-parcel", ({ detail }) => this.open(detail), { signal });
      // In a frame, as on Community Cloud, keys go to the outer page until this one has the focus.
      if (top !== self && !fills) focus();
      else if (top !== self && !guest) focusWhenInView(signal);
    }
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

  get step() {
    return this.scene.steps.numbers[this.playback.frame];
  }

  /** The step as a link has it. */
  get at() {
    return this.playback.frame < this.playback.last ? this.step : -1;
  }

  get drawable() {
    return this.scene.drawable && !this.options.locked;
  }

  /** How the run ended, once Python has said. */
  get verdict() {
    const verdict = window.parcels?.verdict?.data;
    return verdict?.scene === this.options.id && !this.trial ? verdict : null;
  }

  /** A talk's words may be about either plot, so a phone shows both. A network needs more room. */
  fitsAbreast({ acts: [{ panels }] }) {
    return Boolean(this.options.talk) && panels.length > 1 && panels.every(({ framed }) => framed);
  }

  /** Show what Python has sent, unless the viewer is already trying something else. */
  load(scene, options) {
    const before = this.options;
    const asksAnew =
      options.question && (options.question !== before?.question || options.asked > before.asked);
    const drew = this.pointer.strokes.length > 0;
    Object.assign(this, { committed: scene, options });
    this.reports = this.reports.filter((report) => !report.received);
    const arrival = this.deck.arrival(before);
    if (this.trial?.report?.received || arrival !== null) this.trial = null;
    if (arrival !== null) {
      this.controls.putBack();
      this.detailed = scene.unfolds && !this.fitsAbreast(scene);
    }
    this.pointer.forget();
    this.view.locked = Boolean(options.locked || !options.leads);

    offerActions(this, scene);
    this.controls.update(options.controls ?? []);

    const { playback } = this;
    const midway = this.scene && playback.frame < playback.last;
    // Playing, or drawing while paused, keeps the place. Otherwise the link says where to open.
    const keeps = midway && !asksAnew && (playback.playing || drew);
    if (arrival !== null) this.present(scene, arrival);
    else if (this.trial) this.showTrial();
    else if (scene !== this.scene || asksAnew) this.present(scene, keeps ? null : options.at);
    else this.refresh(true);
    if (asksAnew) playback.reveals = true;
    if ((asksAnew && before) || (arrival !== null && this.deck.heading && !options.fills))
      this.part("sentence").scrollIntoView({ block: "nearest" });
    this.element.dataset.scene = options.id;
    this.previews.restart();
    this.cursor.show();
    this.deck.arrived();
  }

  /** A parcel from Python: previews, or the verdict on a run. */
  open(parcel) {
    if (parcel.kind === "verdict") this.redraw();
    else if (parcel.kind === "previews" || parcel.kind === "line") this.previews.open(parcel);
  }

  /** Draw a scene at a step. A null step keeps the place, and playback goes on. */
  present(scene, at) {
    const { playback } = this;
    const [step, playing] = [at ?? this.step, at === null && playback.playing];
    this.view.abreast = this.fitsAbreast(scene);
    if (scene.unfolds && !this.scene?.unfolds && !this.view.abreast) this.detailed = true;
    this.scene = scene;
    Object.assign(playback, { last: scene.steps.numbers.length - 1, rate: scene.rate });
    this.goTo(step);
    if (playing && playback.goal < playback.last) playback.toggle();

    this.element.classList.toggle("still", scene.still);
    this.element.classList.toggle("drawable", this.drawable);
    this.view.canvas.setAttribute("aria-label", scene.description);
    this.view.canvas.tabIndex = this.options.leads ? 0 : -1;
    this.part("scrubber").max = playback.last;
    fillLegend(this);
    this.refresh(true);
  }

  /** Show the end of the run that `find` gives, for as long as the viewer tries a change. */
  tryOut(find) {
    this.trial = { find, from: this.trial?.from ?? this.at };
    this.showTrial();
  }

  showTrial() {
    const [scene, wasWaiting] = [this.trial.find(), this.element.matches(".waiting")];
    this.trial.waiting = !scene;
    this.trial.refusal = scene?.refusal;
    if (scene?.acts && (scene !== this.scene || this.at >= 0)) this.present(scene, -1);
    else if (!scene?.acts || wasWaiting || scene === this.committed) this.show();
  }

  /** End the trial: by making its change, whose preview stays until the whole scene is here. */
  commit(action) {
    const report = this.report(action);
    if (this.trial) this.trial.report = report;
    return report;
  }

  /** Or by going back to what was there. */
  abandon() {
    if (!this.trial || this.trial.report) return;
    const { from } = this.trial;
    this.trial = null;
    this.present(this.committed, from);
  }

  /** With no server a preview stays, until playback needs the frames that only the stored run has. */
  restore() {
    if (!this.options.offline || !this.trial) return;
    this.trial = null;
    this.controls.putBack();
    this.present(this.committed, null);
  }

  /** Pause at the last frame from `step` or before. A negative step is the end. */
  goTo(step) {
    this.announced = null;
    const steps = this.scene.steps.numbers;
    this.playback.seek(steps.findLastIndex((each) => !(step >= 0) || each <= step));
  }

  /** Lay out and draw at once, so that a resized canvas is never seen blank. */
  refresh(always = false) {
    if (!this.scene || !this.element.clientWidth) return;
    if (fit(this, always)) this.show();
  }

  redraw() {
    this.playback.wake();
  }

  show() {
    const { scene, playback, view, trial } = this;
    if (view.scene !== scene) return;
    if (trial?.report && this.options.offline && this.at >= 0) return this.restore();
    view.draw(playback.position, this.pointer.pointed);
    this.pointer.drawStrokes(view);
    this.cursor.draw(view);
    this.curves.draw(playback.position);
    this.element.classList.toggle(
      "waiting",
      Boolean(trial?.waiting || trial?.refusal || this.deck.heading),
    );
    writeMoment(this);
    writeSentence(this);
    followPlayhead(this);
    // A talk's screen opens at its first step, so its link must name the last one too.
    const at = this.options.talk ? scene.steps.numbers[playback.goal] : this.at;
    const resting = !trial && (playback.pace || !playback.playing) && !this.deck.turning;
    if (this.options.leads && resting && this.announced !== at) {
      this.announced = at;
      dispatchEvent(new CustomEvent("neural-lab-pause", { detail: at }));
    }
  }

  /** Returns the report, which the page marks `received` once Python has it. */
  report(action) {
    const detail = { ...action, at: this.at };
    if (!this.options.leads || this.options.offline) return detail;
    this.reports.push(detail);
    dispatchEvent(new CustomEvent("neural-lab-report", { detail }));
    return detail;
  }

  close() {
    this.listening.abort();
    this.watcher.disconnect();
    this.playback.stop();
    this.previews.close();
  }
}

export function openOn(root, options, bytes) {
  const element = root.querySelector(".stage");
  const known = options.id === element.latest?.options.id;
  const scene = known ? element.latest.scene : readScene(bytes);
  element.latest = { options, scene };
  scene.then((ready) => {
    if (element.latest?.options !== options) return; // overtaken by newer data, or unmounted
    element.player ??= new Stage(root, options);
    element.player.load(ready, options);
  });
}

// Streamlit calls this again whenever the data changes, and the cleanup only on unmount.
export default function mount({ parentElement: root, data }) {
  const element = root.querySelector(".stage");
  const options = readOptions(data);
  if (!element.player?.deck.outruns(options)) openOn(root, options, payloadOf(data));
  return () => {
    element.player?.close();
    element.player = element.latest = null;
  };
}
