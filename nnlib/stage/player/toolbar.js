// The legend, whose entries are also the drawing tools, and a lesson's own buttons beside it.
import { traceShape } from "./shapes.js";
import { write } from "./words.js";

function swatch({ shape, colour }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
  const context = canvas.getContext("2d");
  traceShape(context, shape || "box", 24, 25, 16);
  Object.assign(context, { fillStyle: colour, strokeStyle: "grey", lineWidth: 3 });
  if (colour === "paper") context.stroke();
  else context.fill();
  return canvas;
}

export function fillLegend({ part, scene, pointer, drawable }) {
  const legend = part("legend");
  const signature = JSON.stringify([scene.legend, drawable]);
  if (legend.dataset.signature === signature) return;
  legend.dataset.signature = signature;

  const choose = (chosen) => {
    pointer.take(chosen);
    if (!drawable) return;
    scene.legend.forEach((tool, index) =>
      entries[index].setAttribute("aria-pressed", tool === chosen),
    );
  };
  const listed = scene.legend.filter((tool) => drawable || tool.colour !== "paper"); // the eraser
  const entries = listed.map((tool) => {
    const entry = document.createElement(drawable ? "button" : "span");
    entry.append(swatch(tool), tool.label);
    if (drawable) entry.onclick = () => choose(pointer.tool === tool ? null : tool);
    return entry;
  });
  legend.replaceChildren(...entries);
  choose(null);
}

const ROWS = { tools: "extras", shelf: "shelf", side: "actions" };

export function fillButtons(stage, buttons) {
  for (const [place, name] of Object.entries(ROWS)) {
    const [row, specs] = [stage.part(name), buttons.filter((spec) => spec.place === place)];
    while (row.children.length > specs.length) row.lastChild.remove();
    specs.forEach((spec, at) => {
      const button = row.children[at] ?? row.appendChild(document.createElement("button"));
      Object.assign(button, { spec, title: spec.help, disabled: !spec.report });
      button.textContent = spec.image ? "" : spec.label;
      button.style.backgroundImage = spec.image && `url("${spec.image}")`;
      button.removeAttribute("aria-label");
      button.removeAttribute("aria-pressed");
      if (spec.image) button.setAttribute("aria-label", spec.label);
      if (spec.pressed !== null) button.setAttribute("aria-pressed", spec.pressed);
      button.onclick = () => {
        if (spec.at_end) stage.playback.seek(stage.playback.frame);
        stage.report(spec.report);
      };
    });
  }
}

/** A button that acts on the step on screen has nothing to act on at the last. */
export function followPlayhead({ part, at, trial }) {
  for (const button of part("actions").children) {
    if (!button.spec.at_end || trial) continue;
    button.disabled = at < 0;
    write(button, at < 0 ? button.spec.at_end : button.spec.label);
  }
}
