// The legend, whose entries are also the drawing tools, and a lesson's own buttons beside it.
import { traceShape } from "./shapes.js";

function swatch({ shape, colour }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
  const context = canvas.getContext("2d");
  traceShape(context, shape || "box", 24, 25, 16);
  Object.assign(context, { fillStyle: colour, strokeStyle: "grey", lineWidth: 3 });
  if (colour === "paper") context.stroke();
  else context.fill();
  return canvas;
}

export function fillLegend(legend, scene, pointer) {
  const signature = JSON.stringify([scene.legend, scene.drawable]);
  if (legend.dataset.signature === signature) return;
  legend.dataset.signature = signature;

  const choose = (chosen) => {
    pointer.take(chosen);
    if (!scene.drawable) return;
    scene.legend.forEach((tool, index) =>
      entries[index].setAttribute("aria-pressed", tool === chosen),
    );
  };
  const entries = scene.legend.map((tool) => {
    const entry = document.createElement(scene.drawable ? "button" : "span");
    entry.append(swatch(tool), tool.label);
    if (scene.drawable) entry.onclick = () => choose(pointer.tool === tool ? null : tool);
    return entry;
  });
  legend.replaceChildren(...entries);
  choose(null);
}

export function fillButtons(row, buttons, report) {
  while (row.children.length > buttons.length) row.lastChild.remove();
  buttons.forEach((spec, at) => {
    const button = row.children[at] ?? row.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: spec.label, title: spec.help, disabled: !spec.report });
    button.onclick = () => report(spec.report);
  });
}
