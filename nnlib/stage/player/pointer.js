// Turns mouse and touch into tips, picks, drags and strokes.
import { idsOf } from "./layers.js";
import { traceShape } from "./shapes.js";
import { contains } from "./view.js";
import { uninviting } from "./words.js";

const STROKE_SPACING = 0.03; // between reported positions, as a share of the panel
const SLACK = 5; // px that a click may wander before it is a drag
const [NOTCH, NOTCH_PIXELS] = [0.1, 6]; // how a dragged number changes

export const STRIDE = 1 / 60; // of the picture: a dragged place snaps to these
const TRAIL = 300; // ms that the picture may trail a dragged item before it shows that it is waiting

/** For a place, notches count from the picture's corner; for a number, from its present value. */
function changeTo({ layer, item }, notches) {
  if (layer.drag === "place") return { path: [notches.map((notch) => notch * STRIDE)] };
  return { value: +(+layer.amounts[item] + NOTCH * notches[0]).toFixed(10) };
}

export class Pointer {
  tool = null;
  pointed = null;
  strokes = []; // drawn here until the scene that includes them arrives

  constructor(stage, signal) {
    const [canvas, tip, entry] = ["picture", "tip", "entry"].map(stage.part);
    Object.assign(this, { stage, canvas, tip, entry });
    const listen = (name, handler, options) =>
      canvas.addEventListener(name, handler.bind(this), { signal, ...options });
    listen("pointerdown", this.press);
    listen("pointermove", this.move);
    listen("pointerup", this.release);
    listen("pointercancel", this.release);
    listen("pointerleave", (event) => event.pointerType === "mouse" && this.point(null));
    listen("click", (event) => this.used || this.choose(this.find(event)));
    // A finger on a point moves it. Anywhere else, and on a number, an upright swipe scrolls.
    const holdsPoint = () => this.drag?.found.layer.drag === "place";
    listen("touchstart", (event) => holdsPoint() && event.preventDefault(), { passive: false });
  }

  take(tool) {
    this.tool = tool;
    this.canvas.classList.toggle("drawing", Boolean(tool));
  }

  /** Python has answered. Strokes that it has yet to receive stay. */
  forget() {
    this.strokes = this.strokes.filter((stroke) => !stroke.report?.received);
    this.point(null);
  }

  /** The item under the pointer. A pinned run's can be read, but not picked. */
  find({ offsetX, offsetY, pointerType }) {
    const { view, position, options } = this.stage;
    const found = view.find(offsetX, offsetY, position, pointerType === "touch" ? 14 : 6);
    const ours = found?.box.act === view.drawingBox.act && options.leads && !options.locked;
    return found && { ...found, fixed: !ours };
  }

  placeOf({ offsetX, offsetY }, { left, top, width, height } = this.stage.view.drawingBox) {
    return [(offsetX - left) / width, 1 - (offsetY - top) / height];
  }

  press(event) {
    this.used = false;
    if (!event.isPrimary || event.button !== 0) return;
    if (this.tool && contains(this.stage.view.drawingBox, event.offsetX, event.offsetY)) {
      this.used = true;
      this.strokes.push((this.stroke = { tool: this.tool, path: [] }));
      this.extend(event, 0);
    } else {
      this.move(event);
      const found = this.find(event);
      if (!found?.layer.drag || found.fixed) return;
      this.drag = { found, x: event.offsetX, y: event.offsetY, wishes: [] };
    }
    this.canvas.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { offsetX: x, offsetY: y } = event;
    if (this.stroke) return event.isPrimary && this.extend(event, STROKE_SPACING);
    if (this.drag) return event.isPrimary && this.pull(event);
    const drawing = this.tool && contains(this.stage.view.drawingBox, x, y);
    this.point(drawing ? null : this.find(event), x, y);
  }

  release(event) {
    if (!event.isPrimary) return;
    const { stroke, drag, stage } = this;
    if (stroke && !stroke.tool.shape && event.type === "pointerup") this.extend(event, 0.005);
    this.stroke = this.drag = null;
    if (stroke) this.finish(stroke);
    if (!drag?.wishes.length) return;
    stage.previews.want([]);
    if (event.type === "pointerup") stage.commit(drag.wishes.at(-1).report);
    else stage.abandon();
  }

  /** Show the run for each place of a dragged item, as fast as Python can send them. */
  pull(event) {
    const { drag, stage } = this;
    const [across, up] = [event.offsetX - drag.x, drag.y - event.offsetY];
    if (!this.used && Math.hypot(across, up) < SLACK) return;
    this.used = true;
    this.point(null);
    const { found } = drag;
    const notches =
      found.layer.drag === "place"
        ? this.placeOf(event, found.box).map((share) => share / STRIDE)
        : [(across + up) / NOTCH_PIXELS];
    const report = this.reportOn(found, changeTo(found, notches.map(Math.round)));
    const wish = { key: `${stage.options.basis} ${JSON.stringify(report)}`, report };
    drag.wishes.push({ ...wish, time: performance.now() });
    stage.previews.want([wish]);
    const latest = () => {
      const at = drag.wishes.findLastIndex(({ key }) => stage.previews.get(key));
      const left = drag.wishes[at + 1]?.time ?? Infinity; // when the pointer moved on from there
      return performance.now() - left < TRAIL ? stage.previews.get(drag.wishes[at]?.key) : null;
    };
    stage.tryOut(latest);
    clearTimeout(this.checking);
    this.checking = setTimeout(() => stage.trial?.find === latest && stage.showTrial(), TRAIL);
  }

  /** Move a draggable item by one press of an arrow key. */
  nudge(chosen, move) {
    // Until Python answers, the picture is older than the last press, so presses add up here.
    const item = `${chosen.layer.pick} ${chosen.item}`;
    if (!this.stage.reports.length || this.nudged?.item !== item)
      this.nudged = { item, found: chosen, moved: [0, 0] };
    const { found, moved } = this.nudged;
    const [across, up] = (this.nudged.moved = moved.map((sum, axis) => sum + move[axis]));
    const [x, y] = this.placeOf({ offsetX: found.centre[0], offsetY: found.centre[1] }, found.box);
    const notches =
      found.layer.drag === "place" ? [x / STRIDE + across, y / STRIDE + up] : [across + up];
    this.stage.report(this.reportOn(found, changeTo(found, notches)));
  }

  reportOn({ layer, item }, change) {
    return { name: layer.pick, ids: idsOf(layer, item), ...change };
  }

  /** Open an item: a number to type, or whatever Python does with it. */
  choose(found) {
    const { stage, entry } = this;
    if (!found?.layer.pick || found.fixed || found.layer.drag === "place") return;
    stage.playback.seek(stage.playback.frame);
    if (!found.layer.drag) return stage.report(this.reportOn(found));

    const before = found.layer.amounts[found.item];
    Object.assign(entry, { hidden: false, value: before });
    entry.setAttribute("aria-label", found.text);
    const left = Math.min(
      found.centre[0] - entry.offsetWidth / 2,
      this.canvas.clientWidth - entry.offsetWidth,
    );
    entry.style.translate = `${Math.max(0, left)}px ${found.centre[1] - entry.offsetHeight / 2}px`;
    entry.onkeydown = ({ key }) => {
      if (key === "Escape") entry.value = before;
      if (key === "Escape" || key === "Enter") this.canvas.focus({ preventScroll: true });
    };
    entry.onblur = () => {
      entry.hidden = true;
      if (entry.value !== before) stage.report(this.reportOn(found, { typed: entry.value }));
    };
    this.point(null);
    entry.focus();
    entry.select();
  }

  finish(stroke) {
    if (!this.strokes.includes(stroke)) this.strokes.push(stroke);
    stroke.report = this.stage.report({
      name: "stroke",
      tool: stroke.tool.number,
      path: stroke.path,
    });
  }

  extend(event, spacing) {
    const [place, last] = [this.placeOf(event), this.stroke.path.at(-1)];
    if (this.stroke.tool.shape && place.some((share) => share < 0 || share > 1)) return;
    if (last && Math.hypot(place[0] - last[0], place[1] - last[1]) < spacing) return;
    this.stroke.path.push(place);
    this.stage.redraw();
  }

  point(found, x, y) {
    const changed = found?.layer !== this.pointed?.layer || found?.item !== this.pointed?.item;
    this.pointed = found;
    this.tip.hidden = !found;
    const live = found?.layer?.pick && !found.fixed;
    this.canvas.classList.toggle("picking", Boolean(live && !found.layer.drag));
    this.canvas.classList.toggle("grabbing", Boolean(live && found.layer.drag));
    if (found) {
      this.tip.textContent = found.fixed ? uninviting(found.text) : found.text;
      const clearance = found.layer?.kind === "Rasters" ? 90 * found.box.scale : 14;
      const left =
        x > this.canvas.clientWidth / 2 ? x - clearance - this.tip.offsetWidth : x + clearance;
      this.tip.style.translate = `${Math.max(0, left)}px ${Math.max(0, y - this.tip.offsetHeight - 6)}px`;
    }
    if (changed) this.stage.redraw();
  }

  drawStrokes({ context, theme, drawingBox: { left, top, width, height, scale } }) {
    for (const { tool, path } of this.strokes) {
      const places = path.map(([x, y]) => [left + x * width, top + (1 - y) * height]);
      context.save();
      context.fillStyle = context.strokeStyle = theme[tool.colour] ?? tool.colour;
      if (tool.shape) {
        for (const place of places) {
          traceShape(context, tool.shape, ...place, 5 * scale);
          context.fill();
        }
      } else {
        Object.assign(context, { lineCap: "round", lineJoin: "round", globalAlpha: 0.7 });
        context.lineWidth = 2 * tool.radius * width;
        context.beginPath();
        for (const place of [places[0], ...places]) context.lineTo(...place);
        context.stroke();
      }
      context.restore();
    }
  }
}
