// Draws each kind of layer in scene.py, and finds the item under the pointer.
import { paintRaster } from "./rasters.js";
import { traceShape } from "./shapes.js";
import { amounts, textOf } from "./unpack.js";

const SMALLEST_TEXT = 9;

/** A layer at one moment, in screen pixels. */
class Placed {
  constructor(layer, box, position) {
    Object.assign(this, { layer, box, position, xy: layer.xy.at(position) });
    this.corners =
      layer.kind === "Path"
        ? this.xy.length / 2
        : (layer.corners ?? (layer.kind === "Lines" ? 2 : 1));
    this.items = this.xy.length / 2 / this.corners;
    const size = amounts(layer.size, position);
    this.size = (item) => size(item) * box.scale;
    this.opacity = amounts(layer.opacity, position);
    this.colour = amounts(layer.colour, position);
  }

  corner(item, corner = 0) {
    const { left, top, width, height } = this.box;
    const at = 2 * (item * this.corners + corner);
    return [left + this.xy[at] * width, top + (1 - this.xy[at + 1]) * height];
  }

  text(item) {
    return textOf(this.layer, item, this.items, this.position);
  }
}

function drawRaster(context, placed, item, theme, side = placed.size(item)) {
  const { layer, box } = placed;
  const levels = layer.levels.at(placed.position);
  const length = levels.length / placed.items;
  const [x, y] = placed.corner(item);
  const within = (centre, start, room) =>
    Math.max(start, Math.min(centre - side / 2, start + room - side));
  const place = side
    ? [within(x, box.left, box.width), within(y, box.top, box.height), side, side]
    : [box.left, box.top, box.width, box.height];
  if (side) {
    context.fillStyle = theme.paper;
    context.fillRect(...place);
  }
  paintRaster(
    context,
    levels.subarray(item * length, (item + 1) * length),
    layer.columns,
    layer.ramp.numbers,
    place,
    layer.levels.frames > 1 && !Number.isInteger(placed.position),
  );
  context.lineWidth = 1;
  if (side) context.strokeRect(...place);
}

const PAINTERS = {
  Rasters: drawRaster,

  Points(context, placed, item, theme) {
    const { shapes, hollow, stretch } = placed.layer;
    const shape = shapes[placed.colour(item) % shapes.length];
    traceShape(context, shape, ...placed.corner(item), placed.size(item), stretch);
    context.lineWidth = hollow ? Math.min(2.5, 0.6 + placed.size(item) / 5) : 0.8;
    if (!hollow) {
      context.fill();
      context.strokeStyle = theme.paper;
    }
    context.stroke();
  },

  Lines(context, placed, item) {
    const [[x, y], [farX, farY]] = [placed.corner(item, 0), placed.corner(item, 1)];
    const reach = amounts(placed.layer.reach, placed.position)(item);
    const [across, down] = [(farX - x) * reach, (farY - y) * reach];
    context.lineWidth = placed.size(item);
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + across, y + down);
    if (placed.layer.arrow && (across || down)) {
      for (const turn of [-0.45, 0.45]) {
        const [angle, barb] = [Math.atan2(down, across) + turn, 4 * placed.size(item)];
        context.moveTo(x + across - barb * Math.cos(angle), y + down - barb * Math.sin(angle));
        context.lineTo(x + across, y + down);
      }
    }
    context.stroke();
  },

  // In short pieces: one long line that crosses itself is slow, and would not darken where it repeats.
  Path(context, placed) {
    const length = amounts(placed.layer.length, placed.position)(0);
    context.lineWidth = placed.size(0);
    for (let start = 0; start + 1 < length; start += 64) {
      context.beginPath();
      for (let corner = start; corner <= start + 64 && corner < length; corner++) {
        context.lineTo(...placed.corner(0, corner));
      }
      context.stroke();
    }
  },

  Polygons(context, placed, item) {
    context.beginPath();
    for (let corner = 0; corner < placed.corners; corner++)
      context.lineTo(...placed.corner(item, corner));
    context.fill();
  },

  Labels(context, placed, item, theme) {
    const { align, bold, backed } = placed.layer;
    const size = Math.max(SMALLEST_TEXT, Math.round(placed.size(item)));
    context.font = `${bold ? 600 : 400} ${size}px ${theme.font}`;
    context.textAlign = align;
    // A small panel squeezes a long text, since its letters can get no smaller.
    const [[x, y], { left, width }] = [placed.corner(item), placed.box];
    const room = align === "left" ? left + width - x : 0.96 * width;
    const lettering = [placed.text(item), x, y, Math.max(room, size)];
    if (backed) {
      context.strokeStyle = theme.paper;
      context.lineWidth = size / 2.5;
      context.strokeText(...lettering);
    }
    context.fillText(...lettering);
  },
};

export function drawLayer(context, layer, box, position, theme) {
  const placed = new Placed(layer, box, position);
  context.lineJoin = "round";
  context.textBaseline = "middle";
  for (let item = 0; item < placed.items; item++) {
    const opacity = placed.opacity(item);
    if (!(opacity > 0)) continue;
    const colour = layer.colours[placed.colour(item)];
    context.globalAlpha = Math.min(1, opacity);
    context.fillStyle = context.strokeStyle = theme[colour] ?? colour;
    PAINTERS[layer.kind](context, placed, item, theme);
  }
  context.globalAlpha = 1;
}

function distanceTo(placed, item, x, y) {
  const [fromX, fromY] = placed.corner(item);
  if (placed.layer.kind === "Lines") {
    const [toX, toY] = placed.corner(item, 1);
    const [across, down] = [toX - fromX, toY - fromY];
    const along = ((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2);
    const nearest = Math.max(0, Math.min(1, along));
    return Math.hypot(x - fromX - nearest * across, y - fromY - nearest * down);
  }
  const radius = placed.size(item) / (placed.layer.kind === "Rasters" ? 2 : 1);
  return Math.max(
    Math.abs(x - fromX) - radius * (placed.layer.stretch ?? 1),
    Math.abs(y - fromY) - radius,
  );
}

export function itemCount(layer) {
  return layer.xy.width / (layer.kind === "Lines" ? 4 : 2);
}

export function idsOf(layer, item) {
  const count = layer.ids.width / itemCount(layer);
  return [...layer.ids.numbers.subarray(item * count, (item + 1) * count)];
}

export function describeItem(layer, item, box, position) {
  const placed = new Placed(layer, box, position);
  const [first, last] = [placed.corner(item), placed.corner(item, placed.corners - 1)];
  const centre = first.map((at, axis) => (at + last[axis]) / 2);
  return { layer, item, box, centre, text: placed.text(item) };
}

/** The nearest item within `reach` pixels that has something to say, if any. */
export function itemAt(layer, box, position, [x, y], reach) {
  if (layer.kind === "Labels" || !layer.texts.length) return null;
  const placed = new Placed(layer, box, position);
  let [found, distance] = [null, reach];
  for (let item = 0; item < placed.items; item++) {
    const away = distanceTo(placed, item, x, y);
    if (away < distance) [found, distance] = [item, away];
  }
  return found === null ? null : { ...describeItem(layer, found, box, position), distance };
}

/** A pointed-at raster grows; anything else is drawn again in ink. */
export function emphasise(context, { layer, item }, box, position, theme) {
  const placed = new Placed(layer, box, position);
  context.fillStyle = context.strokeStyle = theme.ink;
  if (layer.kind === "Rasters") drawRaster(context, placed, item, theme, 150 * box.scale);
  else if (layer.shapes?.[0] !== "box") PAINTERS[layer.kind](context, placed, item, theme);
}
