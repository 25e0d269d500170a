// The learning curves along the scrubber. They are drawn only as far as the playhead.
import { traceShape } from "./shapes.js";
import { actPosition } from "./view.js";

const INSET = 5; // px: half the width of the scrubber's thumb

/** Fractional, for a step between two frames. */
function frameOf(steps, step) {
  const before = steps.findLastIndex((each) => each <= step);
  return before + ((step - steps[before]) / (steps[before + 1] - steps[before]) || 0);
}

export class Curves {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  arrange(scene, theme) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    [this.canvas.width, this.canvas.height] = [width, height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    const frames = scene.steps.numbers.length;
    const curves = scene.acts.flatMap((act, index) => {
      const own = Array.from({ length: frames }, (_, frame) => actPosition(scene, act, frame));
      return act.curves.map((curve) => ({
        ...curve,
        pinned: index < scene.acts.length - 1,
        heights: own.map((frame) => curve.heights.numbers[frame]),
      }));
    });
    const all = curves.flatMap((curve) => curve.heights).filter(Number.isFinite);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const across = (frame) => INSET + ((width - 2 * INSET) * frame) / Math.max(1, frames - 1);
    const share = (value) => (value - low) / (high - low || 1);
    const key = this.placeKey(curves, theme, width);
    // The curves are lowered just enough to pass under their key.
    const isUnderKey = (_, frame) =>
      key.some(({ left, right }) => across(frame + 1) > left && across(frame - 1) < right);
    const under = curves.flatMap(({ heights }) => heights.filter(isUnderKey).map(share));
    const peak = Math.max(0, ...under.filter(Number.isFinite));
    const span = Math.min(height - 7, (height - 6 - theme.size) / peak);
    const up = (value) => height - 4 - span * share(value);
    const marks = scene.acts.at(-1).marks.map((step) => across(frameOf(scene.steps.numbers, step)));
    Object.assign(this, { curves, key, marks, theme, width, height, across, up });
  }

  /** The curves' names, in the top corner that they usually leave free. */
  placeKey(curves, theme, width) {
    const named = curves.filter((curve) => !curve.pinned);
    if (!named.length) return [];
    if (named.length < curves.length && width > 25 * theme.size)
      named.push({ name: "(dashed: pinned)", colour: theme.ink });
    this.context.font = `${theme.size}px ${theme.font}`;
    const widths = named.map(({ name }) => this.context.measureText(`${name}   `).width);
    let edge = named[0].rises
      ? 2 * INSET
      : widths.reduce((room, each) => room - each, width - INSET);
    return named.map(({ name, colour }, at) => {
      const left = edge;
      edge += widths[at];
      return { name, colour, left, right: edge };
    });
  }

  draw(position) {
    const { context, curves, theme, width, height, across, up } = this;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    context.fillStyle = theme.border;
    context.fillRect(INSET, height - 2, width - 2 * INSET, 2);
    context.fillStyle = theme.ink;
    for (const x of this.marks) {
      context.fillRect(x - 0.5, 0, 1, height);
      traceShape(context, "triangle-up", x, height - 4, theme.size / 3);
      context.fill();
    }
    Object.assign(context, { lineWidth: theme.size / 6, lineJoin: "round" });
    for (const { heights, colour, pinned } of curves) {
      context.strokeStyle = colour;
      context.setLineDash(pinned ? [theme.size / 4, theme.size / 4] : []);
      context.beginPath();
      for (let frame = 0; frame <= position; frame++)
        context.lineTo(across(frame), up(heights[frame]));
      context.stroke();
    }
    Object.assign(context, { strokeStyle: theme.paper, lineWidth: 3, textBaseline: "top" });
    context.setLineDash([]);
    for (const { name, colour, left } of this.key) {
      context.fillStyle = colour;
      context.strokeText(name, left, 0);
      context.fillText(name, left, 0);
    }
  }
}
