// The settings that are on the stage, as real HTML controls.
import { cameByKeyboard } from "./keys.js";
import { make } from "./words.js";

/** A range over a setting's stops, and a box in which any other value can be typed. */
class Slider {
  touchedAt = null;

  constructor(stage, { label, help }) {
    this.stage = stage;
    this.range = Object.assign(make("input", ""), { type: "range", min: 0 });
    this.range.setAttribute("aria-label", label);
    this.box = Object.assign(make("input", "value"), { type: "text", autocomplete: "off" });
    this.box.setAttribute("aria-label", `Type a value: ${label}`);
    this.element = make("div", "control", make("span", "", label), this.box, this.range);
    this.element.title = help;

    this.listenToRange();
    this.listenToBox();
  }

  listenToRange() {
    const on = (names, handler) =>
      names.forEach((name) => this.range.addEventListener(name, handler));
    on(["pointerenter", "focus"], () => this.prefetch());
    on(["pointerleave"], ({ pointerType }) => pointerType === "mouse" && this.rest());
    on(["blur"], () => (this.release(), this.rest()));
    on(["keydown"], ({ key }) => (this.held = key !== "Tab"));
    // A finger may be about to scroll, so it counts only once it goes sideways or lifts.
    on(["pointerdown"], ({ pointerType, clientX }) => {
      [this.held, this.touchedAt] = [true, pointerType === "touch" ? clientX : null];
    });
    on(["pointermove", "pointerup"], ({ type, clientX }) => {
      if (
        this.touchedAt === null ||
        (type === "pointermove" && Math.abs(clientX - this.touchedAt) < 6)
      )
        return;
      this.touchedAt = null;
      if (+this.range.value !== this.stop) this.move();
    });
    on(["input"], () => this.touchedAt === null && this.move());
    // A held key repeats, and makes one change when it is let go.
    on(["change"], () => this.held || this.release());
    on(["pointerup", "keyup"], () => this.release());
    on(["pointercancel"], () => {
      [this.range.value, this.touchedAt] = [this.stop, null];
      this.release();
    });
  }

  listenToBox() {
    const { box } = this;
    box.addEventListener("focus", () => {
      box.value = box.value.replaceAll(",", "");
      box.select();
    });
    box.addEventListener("input", () => (this.typing = true));
    box.addEventListener("change", () => {
      this.typing = false;
      this.send({ typed: box.value });
    });
    box.addEventListener("blur", () => {
      this.typing = false;
      if (!this.sent) this.write();
    });
    box.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && !cameByKeyboard() && box.blur(),
    );
  }

  /** What Python says is older than a drag in progress, or than a change on its way. */
  update(spec) {
    if (this.sent?.received) this.sent = null;
    if (this.moving || this.sent) this.spec = { ...this.spec, basis: spec.basis };
    else {
      this.spec = spec;
      this.range.max = spec.stops.length - 1;
      this.range.value = this.stop = spec.stop;
      this.range.hidden = spec.stops.length < 2;
      this.box.disabled = Boolean(spec.stored);
      this.write();
    }
    this.shown = spec.stops[spec.stop];
    if (this.eager) this.prefetch();
  }

  write() {
    const text = this.spec.texts[this.range.value];
    this.range.setAttribute("aria-valuetext", text);
    if (!this.typing) this.box.value = text;
  }

  wish(stop) {
    const { name: setting, basis, stops, stored } = this.spec;
    const report = { name: "set", setting, value: stops[stop] };
    return { key: `${basis} ${setting} ${report.value}`, report, stored: stored?.[stop] };
  }

  /** Nearest first. Where a higher stop costs more, the lower ones count as nearer. */
  prefetch() {
    const [here, { stops, costly }] = [+this.range.value, this.spec];
    const distance = (stop) => (stop > here ? (costly ? 3 : 1) * (stop - here) : here - stop);
    const others = [...stops.keys()].filter((stop) => stops[stop] !== this.shown);
    for (const control of this.stage.controls.made.values()) control.eager = control === this;
    others.sort((a, b) => distance(a) - distance(b));
    this.stage.previews.want(
      others.map((stop) => this.wish(stop)),
      !this.moving,
    );
  }

  rest() {
    if (!this.eager || this.moving) return;
    this.eager = false;
    this.stage.previews.want([]);
  }

  move() {
    const { stage } = this;
    const stop = +this.range.value;
    this.moving = true;
    if (this.spec.stored) stage.controls.putBack(this);
    this.write();
    this.prefetch();
    stage.tryOut(() => {
      if (stage.reports.some((report) => report.setting !== this.spec.name)) return null;
      const known = this.spec.stops[stop] === this.shown && !stage.options.alarm;
      return known ? stage.committed : stage.previews.get(this.wish(stop).key);
    });
  }

  release() {
    const moved = this.moving;
    this.held = this.moving = false;
    if (!moved) return;
    this.write();
    if (+this.range.value === this.stop && !this.sent) return this.stage.abandon();
    this.stop = +this.range.value;
    this.send({ value: this.spec.stops[this.stop] });
  }

  send(change) {
    this.sent = this.stage.commit({ name: "set", setting: this.spec.name, ...change });
  }
}

/** A menu of choices, or boxes to tick: one for a switch, and one for each of several choices. */
class Chooser {
  constructor(stage, { name, kind, label, help, stops, texts }) {
    const send = (value) => stage.commit({ name: "set", setting: name, value });
    if (kind === "choice") {
      const menu = make("select", "", ...texts.map((text) => make("option", "", text)));
      menu.setAttribute("aria-label", label);
      menu.onchange = () => send(stops[menu.selectedIndex]);
      this.element = make("div", "control", make("span", "", label), menu);
      this.update = ({ stop }) => (menu.selectedIndex = stop);
    } else {
      const boxes = texts.map(() => Object.assign(make("input", ""), { type: "checkbox" }));
      const ticked = () => stops.filter((_, at) => boxes[at].checked);
      const labels = boxes.map((box, at) => make("label", "", box, texts[at]));
      this.element = make("div", "control ticks", ...labels);
      this.element.onchange = () => send(kind === "switch" ? boxes[0].checked : ticked());
      this.update = (spec) => boxes.forEach((box, at) => (box.checked = spec.ticked[at]));
    }
    this.element.title = help;
  }
}

export class Controls {
  made = new Map();

  constructor(stage) {
    this.stage = stage;
  }

  get sliders() {
    return [...this.made.values()].filter((control) => control instanceof Slider);
  }

  /** Each slider's and menu's name and value. */
  get said() {
    const values = this.stage.part("controls").querySelectorAll(".value, select");
    return [...values].map((box) => `${box.previousSibling.textContent} ${box.value}`);
  }

  /** Return each slider but `moving` to the value that Python last gave it. */
  putBack(moving) {
    for (const slider of this.sliders.filter((each) => each !== moving)) {
      Object.assign(slider, { sent: null, moving: false, eager: false });
      slider.update(slider.spec);
    }
  }

  /** Controls that stay are left in place, so they keep the focus and any drag. */
  update(specs) {
    const identity = ({ name, label, help, kind, texts }) =>
      `${name} ${label} ${help} ${kind === "slider" || texts}`;
    const list = this.stage.part("controls");
    for (const [key, control] of this.made) {
      if (specs.some((spec) => identity(spec) === key)) continue;
      control.element.remove();
      this.made.delete(key);
    }
    specs.forEach((spec, at) => {
      const Kind = spec.kind === "slider" ? Slider : Chooser;
      const control = this.made.get(identity(spec)) ?? new Kind(this.stage, spec);
      this.made.set(identity(spec), control);
      if (list.children[at] !== control.element)
        list.insertBefore(control.element, list.children[at] ?? null);
      control.update(spec);
    });
  }
}
