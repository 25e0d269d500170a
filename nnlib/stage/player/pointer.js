// Turns mouse and touch into tips, picks and strokes.
import { traceShape } from "./shapes.js";
import { contains } from "./view.js";

const STROKE_SPACING = 0.03; // between reported positions, as a share of the panel

export class Pointer {
  tool = null;
  pointed = null;
  strokes = []; // drawn here until the scene that includes them arrives

  /** `owner` gives the view, playback and position, and takes redraw() and report(event). */
  constructor(owner, canvas, tip, signal) {
    Object.assign(this, { owner, canvas, tip });
    const listen = (name, handler) => canvas.addEventListener(name, handler.bind(this), { signal });
    listen("pointerdown", this.press);
    listen("pointermove", this.move);
    listen("pointerup", this.release);
    listen("pointercancel", this.release);
    listen("pointerleave", (event) => event.pointerType === "mouse" && this.point(null));
    listen("click", this.pick);
  }

  choose(tool) {
    this.tool = tool;
    this.canvas.classList.toggle("drawing", Boolean(tool));
  }

  /** Python has answered. Strokes that it has yet to receive stay. */
  forget() {
    this.strokes = this.strokes.filter((stroke) => !stroke.report?.received);
    this.pointed = null;
    this.tip.hidden = true;
  }

  press(event) {
    const inside = contains(this.owner.view.drawingBox, event.offsetX, event.offsetY);
    this.drew = Boolean(this.tool) && inside && event.isPrimary && event.button === 0;
    if (!this.drew) return this.move(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.stroke = { tool: this.tool, path: [] };
    this.strokes.push(this.stroke);
    this.extend(event, 0);
  }

  move(event) {
    const { offsetX: x, offsetY: y } = event;
    if (this.stroke) return event.isPrimary && this.extend(event, STROKE_SPACING);
    const drawing = this.tool && contains(this.owner.view.drawingBox, x, y);
    this.point(drawing ? null : this.owner.view.find(x, y, this.owner.position), x, y);
  }

  release(event) {
    if (!this.stroke || !event.isPrimary) return;
    if (!this.stroke.tool.shape && event.type === "pointerup") this.extend(event, 0.005);
    const { tool, path } = this.stroke;
    this.stroke.report = this.owner.report({ name: "stroke", tool: tool.number, path });
    this.stroke = null;
  }

  pick(event) {
    const { view, position } = this.owner;
    const found = !this.drew && view.find(event.offsetX, event.offsetY, position);
    if (!found || !found.layer.pick || found.box.act !== view.drawingBox.act) return;
    const { layer, item } = found;
    this.owner.playback.seek(this.owner.playback.frame);
    const count = layer.ids.width / (layer.xy.width / (layer.kind === "Lines" ? 4 : 2));
    this.owner.report({
      name: layer.pick,
      ids: [...layer.ids.numbers.subarray(item * count, (item + 1) * count)],
    });
  }

  extend({ offsetX, offsetY }, spacing) {
    const { left, top, width, height } = this.owner.view.drawingBox;
    const place = [(offsetX - left) / width, 1 - (offsetY - top) / height];
    const last = this.stroke.path.at(-1);
    if (this.stroke.tool.shape && place.some((share) => share < 0 || share > 1)) return;
    if (last && Math.hypot(place[0] - last[0], place[1] - last[1]) < spacing) return;
    this.stroke.path.push(place);
    this.owner.redraw();
  }

  point(found, x, y) {
    const changed = found?.layer !== this.pointed?.layer || found?.item !== this.pointed?.item;
    this.pointed = found;
    this.tip.hidden = !found;
    this.canvas.classList.toggle("picking", Boolean(found?.layer.pick));
    if (found) {
      this.tip.textContent = found.text;
      const clearance = found.layer.kind === "Rasters" ? 90 * found.box.scale : 14;
      const left =
        x > this.canvas.clientWidth / 2 ? x - clearance - this.tip.offsetWidth : x + clearance;
      this.tip.style.translate = `${Math.max(0, left)}px ${Math.max(0, y - this.tip.offsetHeight - 6)}px`;
    }
    if (changed) this.owner.redraw();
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
