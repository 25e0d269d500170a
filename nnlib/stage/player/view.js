// Lays a scene's panels out on the canvas, and draws one moment of it.
import { drawLayer, emphasise, itemAt } from "./layers.js";
import { Track } from "./unpack.js";

const [GAP, NARROW, DESIGN_HEIGHT] = [14, 560, 400];

const isStatic = (layer) =>
  !Object.values(layer).some((part) => part instanceof Track && part.frames > 1);

/** Where an act is, in its own frames, when the scene is at `position`. */
export function actPosition(scene, act, position) {
  if (act.steps.width === scene.steps.width) return position;
  const frameAt = (index) =>
    act.steps.numbers.findLastIndex((step) => step <= scene.steps.numbers[index]);
  const [from, to] = [frameAt(Math.floor(position)), frameAt(Math.ceil(position))];
  return from + (to - from) * (position % 1);
}

export class View {
  locked = false;
  abreast = false; // a phone has every panel in one row, until they are `detailed`

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  /** Side by side within `tallest`. A phone stacks them: main pictures only, unless `detailed`. */
  arrange(scene, width, tallest, theme, detailed) {
    const narrow = width < NARROW;
    this.foldsPanels = narrow && scene.acts.some((act) => act.panels.length > 1);
    Object.assign(this, { scene, theme, pictures: new Map() });
    const line = theme.size + 4;
    const inRow = !narrow || scene.acts.length > 1 || (this.abreast && !detailed);
    this.bare = narrow && inRow; // there is no room for axes
    this.boxes = scene.acts.flatMap((act) =>
      act.panels.slice(0, inRow || detailed ? undefined : 1).map((panel) => ({
        act,
        panel,
        margin: {
          left: panel.axes && !this.bare ? 3.3 * line : 1,
          top: act.title ? line + 4 : 1,
          bottom: panel.axes && !this.bare ? 2 * line : 1,
        },
      })),
    );
    const sum = (boxes, part) => boxes.reduce((total, box) => total + part(box), 0);
    let bottom = 0;
    for (const row of inRow ? [this.boxes] : this.boxes.map((box) => [box])) {
      const room = width - 1 - sum(row, (box) => box.margin.left) - GAP * (row.length - 1);
      const aspects = sum(row, (box) => box.panel.aspect);
      const [above, below] = ["top", "bottom"].map((side) =>
        Math.max(...row.map((box) => box.margin[side])),
      );
      const stretchers = sum(row, (box) => box.panel.stretches);
      const fitting =
        stretchers === row.length ? Math.max(room / aspects, 0.9 * room) : room / aspects;
      const height = Math.floor(Math.min(fitting, tallest - above - below));
      const spare = room - aspects * height;
      let left = stretchers ? 0 : spare / 2;
      for (const box of row) {
        const wide = box.panel.aspect * height + (box.panel.stretches ? spare / stretchers : 0);
        const scale = Math.min(height, wide / box.panel.aspect) / DESIGN_HEIGHT;
        Object.assign(box, {
          left: left + box.margin.left,
          top: bottom + above,
          width: wide,
          height,
          scale,
        });
        left = box.left + wide + GAP;
      }
      bottom += above + height + below + GAP;
    }
    this.resize(width, scene.still ? tallest : bottom - GAP);
  }

  resize(width, height) {
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (this.canvas.width !== across) this.canvas.width = across;
    if (this.canvas.height !== down) this.canvas.height = down;
    this.canvas.style.height = `${height}px`;
  }

  get drawingBox() {
    return this.boxes.find((box) => box.act === this.scene.acts.at(-1));
  }

  layersOf({ panel }) {
    return this.locked ? panel.layers.filter((layer) => !layer.tool) : panel.layers;
  }

  draw(position, pointed) {
    const { context, theme } = this;
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const box of this.boxes) {
      const own = actPosition(this.scene, box.act, position);
      context.save();
      if (box.panel.framed) {
        context.beginPath();
        context.rect(box.left, box.top, box.width, box.height);
        context.clip();
      }
      for (const layer of this.layersOf(box)) this.drawCached(layer, box, own);
      if (pointed?.box === box) emphasise(context, pointed, box, own, theme);
      context.restore();
      this.drawFrame(box);
    }
  }

  /** A heavy layer that never changes is drawn once, on the second frame that needs it, and copied. */
  drawCached(layer, box, position) {
    const heavy =
      isStatic(layer) && box.panel.framed && (layer.xy.width > 100 || layer.kind === "Rasters");
    if (!heavy || !this.pictures.has(layer)) {
      if (heavy) this.pictures.set(layer, null);
      return drawLayer(this.context, layer, box, position, this.theme);
    }
    const [left, top] = [box.left, box.top].map(
      (edge) => Math.floor(edge * devicePixelRatio) / devicePixelRatio,
    );
    if (!this.pictures.get(layer)) {
      const picture = new OffscreenCanvas(
        ...[box.width, box.height].map((side) => (side + 2) * devicePixelRatio),
      );
      const context = picture.getContext("2d");
      context.scale(devicePixelRatio, devicePixelRatio);
      context.translate(-left, -top);
      drawLayer(context, layer, box, position, this.theme);
      this.pictures.set(layer, picture);
    }
    const picture = this.pictures.get(layer);
    this.context.drawImage(
      picture,
      left,
      top,
      picture.width / devicePixelRatio,
      picture.height / devicePixelRatio,
    );
  }

  drawFrame({ act, panel, left, top, width, height }) {
    const { context, theme } = this;
    const line = theme.size + 4;
    Object.assign(context, { fillStyle: theme.ink, strokeStyle: theme.border, lineWidth: 1 });
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    if (panel.framed) context.strokeRect(left, top, width, height);
    context.font = `600 ${theme.size + 2}px ${theme.font}`;
    context.fillText(act.title, left + width / 2, top - line / 2 - 2, width);
    if (!panel.axes || this.bare) return;

    const [across, up] = panel.axes;
    context.font = `${theme.size}px ${theme.font}`;
    for (const [at, text] of across.ticks)
      context.fillText(text, left + at * width, top + height + 0.6 * line);
    context.fillText(across.name, left + width / 2, top + height + 1.5 * line, width);
    context.save();
    context.translate(left - 2.8 * line, top + height / 2);
    context.rotate(-Math.PI / 2);
    context.fillText(up.name, 0, 0, height);
    context.restore();
    context.textAlign = "right";
    for (const [at, text] of up.ticks)
      context.fillText(text, left - 4, top + (1 - at) * height, 2.1 * line);
  }

  /** The item at a place on the canvas: a direct hit first, then the topmost kind's nearest. */
  find(x, y, position, reach) {
    const box = this.boxes.find((each) => contains(each, x, y));
    if (!box) return null;
    const own = actPosition(this.scene, box.act, position);
    const near = this.layersOf(box)
      .map((layer) => itemAt(layer, box, own, [x, y], reach))
      .filter(Boolean);
    const direct = near.filter((hit) => hit.distance < 0);
    const hits = direct.length ? direct : near;
    const rivals = hits.filter((hit) => hit.layer.kind === hits.at(-1).layer.kind);
    const [nearest] = rivals.reverse().sort((a, b) => a.distance - b.distance);
    return nearest ?? null;
  }
}

export function contains({ left, top, width, height }, x, y) {
  return x >= left && x <= left + width && y >= top && y <= top + height;
}
