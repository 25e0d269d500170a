// The text around the picture. All of it belongs to the frame on screen.
import { formatNumber, textOf } from "./unpack.js";
import { actPosition } from "./view.js";

export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function writeMoment({ scene, playback, part, step }) {
  const frames = scene.acts.map((act) => actPosition(scene, act, playback.frame));
  const captions = scene.acts.map(({ caption, title }, act) => {
    const text = textOf(caption, caption.values ? 0 : frames[act], 1, frames[act]);
    return title ? `${title.split(":")[0]}: ${text.split("\n").at(caption.pinned_line)}` : text;
  });
  write(part("caption"), captions.join("\n"));

  const counted = scene.acts.at(-1).counted?.numbers;
  const [now, last] = counted
    ? [counted[frames.at(-1)], counted.at(-1)]
    : [step, scene.steps.numbers.at(-1)].map((each) => Math.ceil(each));
  write(part("step"), `Step ${formatNumber(now, 0)} of ${formatNumber(last, 0)}`);
  write(part("play"), playback.playing ? "Pause" : "Play");
  part("scrubber").value = playback.frame;
  part("scrubber").setAttribute("aria-valuetext", part("step").textContent);
  writeReadouts(part("readouts"), scene, frames);
}

/** The large figures, with the pinned run's own under each. */
function writeReadouts(list, { acts }, frames) {
  const { readouts } = acts.at(-1);
  const pinned = acts.length > 1 ? acts[0].readouts : [];
  while (list.children.length > readouts.length) list.lastChild.remove();
  readouts.forEach((readout, at) => {
    const parts = ["label", "figure", "pinned"];
    const item =
      list.children[at] ?? list.appendChild(make("div", "", ...parts.map((p) => make("div", p))));
    const [label, figure, before] = item.children;
    const other = pinned.find((each) => each.label === readout.label);
    const text = textOf(readout, frames.at(-1));
    item.className = `${readout.small ? "small" : "readout"} ${text ? "" : "blank"}`;
    write(label, acts.length > 1 && !readout.small ? `${readout.label}, now` : readout.label);
    write(figure, text || "–");
    figure.classList.toggle(
      "long",
      readout.texts.some((each) => each.length > 12),
    );
    write(before, other ? `pinned ${textOf(other, frames[0]) || "–"}` : "");
  });
}

/** An experiment's answer and a run's verdict wait for the last frame, so nothing is given away. */
export function writeSentence({ options, playback, part, trial, verdict }) {
  const ended = playback.frame === playback.last;
  const asking = Boolean(options.question) && !trial;
  let said = { text: options.lead ?? "", alarm: options.alarm && !trial };
  if (trial?.refusal) said = { text: trial.refusal, alarm: true };
  else if (trial && options.alarm) said = { text: "" };
  else if (asking) said = { text: ended ? options.answer : "" };
  else if (ended && verdict) said = verdict;

  write(part("question"), asking ? options.question : "");
  write(part("words"), said.text);
  part("sentence").classList.toggle("alarm", Boolean(said.alarm));
  part("sentence").classList.toggle("asking", Boolean(options.question));
  part("cure").hidden = !said.button;
  write(part("cure"), said.button?.label ?? "");
  part("cure").title = said.button?.help ?? "";
}
