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

export const uninviting = (text) => text.replace(/ ?\b(Click|Drag) [^.\n]*\./g, "");

const framesOf = (scene, frame) => scene.acts.map((act) => actPosition(scene, act, frame));

function stepText(scene, frame) {
  const counted = scene.acts.at(-1).counted?.numbers;
  const [now, last] = counted
    ? [counted[framesOf(scene, frame).at(-1)], counted.at(-1)]
    : [scene.steps.numbers[frame], scene.steps.numbers.at(-1)].map((each) => Math.ceil(each));
  return `Step ${formatNumber(now, 0)} of ${formatNumber(last, 0)}`;
}

/** The large figures by their labels. A pinned run's labels start with "pinned". */
function figuresAt(scene, frame) {
  return framesOf(scene, frame).flatMap((own, act) =>
    scene.acts[act].readouts.map((readout) => ({
      label: act < scene.acts.length - 1 ? `pinned ${readout.label}` : readout.label,
      text: textOf(readout, own),
      small: readout.small,
    })),
  );
}

export function momentLine(scene, frame) {
  const figures = figuresAt(scene, frame).filter(({ text, small }) => text && !small);
  const said = figures.map(({ label, text }) => `${label} ${text}`);
  return [stepText(scene, frame), ...said].join(" · ");
}

export function writeMoment({ scene, playback, part, options }) {
  const frames = framesOf(scene, playback.frame);
  const captions = scene.acts.map(({ caption, title }, act) => {
    const text = textOf(caption, caption.values ? 0 : frames[act], 1, frames[act]);
    return title ? `${title.split(":")[0]}: ${text.split("\n").at(caption.pinned_line)}` : text;
  });
  const caption = captions.join("\n");
  write(part("caption"), options.locked ? uninviting(caption) : caption);

  write(part("step"), stepText(scene, playback.frame));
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
    item.classList.toggle("vital", readout.vital);
    write(label, acts.length > 1 && !readout.small ? `${readout.label}, now` : readout.label);
    write(figure, text || "–");
    figure.classList.toggle(
      "long",
      readout.texts.some((each) => each.length > 12),
    );
    const earlier = other && textOf(other, frames[0]);
    write(before, other && !(readout.small && earlier === text) ? `pinned ${earlier || "–"}` : "");
  });
}

const wordsOf = ({ caption, reveal }, ended) => (ended && reveal) || caption;

function writeGoal(element, goal, judged) {
  write(element, goal ? `Goal: ${goal.text}.\n${judged ? goal.verdict : ""}` : "");
  element.classList.toggle("met", Boolean(judged && goal?.met));
}

/** An experiment's answer and a run's verdict wait for the last frame, so nothing is given away. */
export function writeSentence({ options, scene, playback, part, trial, verdict }) {
  const { talk } = options;
  const ended = playback.frame === playback.last;
  const asking = Boolean(options.question) && !trial;
  const lead = options.locked ? uninviting(options.lead ?? "") : (options.lead ?? "");
  let said = { text: lead, alarm: options.alarm && !trial };
  if (trial?.refusal) said = { text: trial.refusal, alarm: true };
  else if (trial && options.alarm) said = { text: "" };
  else if (talk && !options.alarm) said = { text: wordsOf(talk, ended && !trial) || said.text };
  else if (asking) said = { text: ended ? options.answer : "" };
  else if (ended && verdict) said = verdict;

  const figure = (whole, name) =>
    figuresAt(scene, playback.frame).find(({ label }) => label === name)?.text ?? whole;
  write(part("question"), talk?.title ?? (asking ? options.question : ""));
  write(part("words"), talk ? said.text.replace(/\{([^{}]+)\}/g, figure) : said.text);
  write(part("place"), talk?.count > 1 ? `Screen ${talk.number} of ${talk.count}` : "");
  writeGoal(part("goal"), talk?.goal, ended && !trial);
  part("sentence").classList.toggle("alarm", Boolean(said.alarm));
  part("sentence").classList.toggle("asking", Boolean(options.question || talk));
  part("sentence").classList.toggle("advising", Boolean(said.alarm || said.button));
  part("cure").hidden = !said.button;
  write(part("cure"), said.button?.label ?? "");
  part("cure").title = said.button?.help ?? "";
}
