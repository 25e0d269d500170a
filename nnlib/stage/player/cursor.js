// The keyboard's way to do on the picture whatever a pointer does.
import { cameByKeyboard } from "./keys.js";
import { describeItem, itemCount } from "./layers.js";
import { STRIDE } from "./pointer.js";
import { actPosition } from "./view.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HINTS = {
  drawing: "Arrows move. Enter draws here, and Shift with an arrow draws on.",
  none: "← → choose an item, and ↑ ↓ another kind.",
  place: "Shift with an arrow moves it.",
  value: "Enter types it, and Shift with an arrow changes it.",
  "": "Enter opens it.",
};

export class Cursor {
  place = [0.5, 0.5];
  kind = 0; // among the layers that can be picked
  item = null;

  constructor(stage, signal) {
    this.stage = stage;
    const listen = (name, handler) => stage.view.canvas.addEventListener(name, handler, { signal });
    listen("focus", () => this.show());
    listen("blur", () => this.shown && this.show());
    listen("keydown", (event) => this.active && this.press(event));
  }

  get active() {
    return cameByKeyboard() && this.stage.view.canvas.matches(":focus");
  }

  get kinds() {
    const { boxes, drawingBox } = this.stage.view;
    if (this.stage.options.locked) return [];
    return boxes
      .filter((box) => box.act === drawingBox.act)
      .flatMap((box) =>
        box.panel.layers.filter((layer) => layer.pick).map((layer) => ({ box, layer })),
      )
      .filter(({ layer }) => itemCount(layer));
  }

  get chosen() {
    const { kinds, stage } = this;
    if (this.item === null || !kinds.length) return null;
    const { box, layer } = kinds.at(this.kind % kinds.length);
    const item = ((this.item % itemCount(layer)) + itemCount(layer)) % itemCount(layer);
    return describeItem(layer, item, box, actPosition(stage.scene, box.act, stage.position));
  }

  press(event) {
    const { pointer } = this.stage;
    const [move, chosen] = [MOVES[event.key], this.chosen];
    if (!move && event.key !== "Enter") return;
    event.preventDefault();
    if (pointer.tool) this.drawWith(pointer, move, event.shiftKey);
    else if (!move) chosen && pointer.choose(chosen);
    else if (event.shiftKey) chosen?.layer.drag && pointer.nudge(chosen, move);
    else if (this.item === null) this.item = 0;
    else if (move[0]) this.item += move[0];
    else [this.kind, this.item] = [this.kind - move[1], 0];
    this.show();
  }

  drawWith(pointer, move, drawing) {
    const from = this.place;
    if (move)
      this.place = from.map((at, axis) => Math.max(0, Math.min(1, at + 2 * STRIDE * move[axis])));
    if (move && !drawing) return;
    pointer.finish({
      tool: pointer.tool,
      path: move && !pointer.tool.shape ? [from, this.place] : [this.place],
    });
  }

  show() {
    const { pointer, view } = this.stage;
    const was = this.shown;
    this.shown = this.active && Boolean(pointer.tool || this.kinds.length);
    if (!this.shown && !was) return;
    const chosen = this.shown && !pointer.tool && this.chosen;
    if (chosen)
      pointer.point(
        { ...chosen, text: `${chosen.text}\n${HINTS[chosen.layer.drag]}` },
        ...chosen.centre,
      );
    else if (this.shown)
      pointer.point({ text: HINTS[pointer.tool ? "drawing" : "none"] }, view.drawingBox.left, 0);
    else pointer.point(null);
    this.stage.redraw();
  }

  draw({ context, theme, drawingBox: { left, top, width, height } }) {
    if (!this.shown || !this.stage.pointer.tool) return;
    const [x, y] = [left + this.place[0] * width, top + (1 - this.place[1]) * height];
    context.fillStyle = theme.ink;
    context.fillRect(x - 10, y - 1, 20, 2);
    context.fillRect(x - 1, y - 10, 2, 20);
  }
}
