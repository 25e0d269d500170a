// The stage's own buttons: which of them a screen has, and what each does.
import { returnFocusAfterDialog } from "./keys.js";
import { saveAnimation, savePicture } from "./saving.js";
import { fillButtons } from "./toolbar.js";

export function listenToButtons(stage, signal) {
  const dialog = (name) => () => {
    stage.playback.seek(stage.playback.frame);
    stage.report({ name, value: stage.step });
    returnFocusAfterDialog(stage.part(name), signal);
  };
  const actions = {
    play: () => stage.playback.toggle(),
    back: () => stage.deck.step(-1),
    forward: () => stage.deck.step(1),
    undo: () => stage.report({ name: "undo" }),
    clear: () => stage.report({ name: "clear" }),
    cure: () => stage.report(stage.verdict.button.report),
    details: () => {
      stage.detailed = !stage.detailed;
      stage.refresh(true);
    },
    share: dialog("share"),
    add: dialog("add"),
    file: dialog("file"),
    png: () => savePicture(stage),
    gif: () => saveAnimation(stage, stage.part("gif")),
    save: () => {
      const open = !stage.part("saving").toggleAttribute("hidden");
      stage.part("save").setAttribute("aria-expanded", open);
    },
  };
  for (const [name, action] of Object.entries(actions)) stage.part(name).onclick = action;
  stage.part("scrubber").oninput = ({ target }) => stage.playback.seek(+target.value);
  stage.part("speed").onchange = ({ target }) => (stage.playback.speed = +target.value);
}

export function offerActions(stage, scene) {
  const { options } = stage;
  const { controls = [], buttons = [], without = [], summary = "", undo } = options;
  stage.element.classList.toggle("talking", Boolean(options.talk));
  stage.element.classList.toggle("large", Boolean(options.large));
  stage.element.classList.toggle(
    "alone",
    !controls.length && !(options.leads && scene.acts[0].readouts.length),
  );
  stage.part("save").hidden = !options.leads;
  for (const name of ["share", "add", "file"])
    stage.part(name).hidden = !options.leads || Boolean(options.offline);
  stage.part("summary").textContent = summary;
  Object.assign(stage.part("undo"), {
    textContent: undo || "Undo",
    disabled: !undo,
    hidden: !undo && (!scene.drawable || Boolean(options.locked)),
  });
  fillButtons(stage, buttons);
  stage.part("transport").hidden = without.includes("transport");
  stage.part("play").hidden = without.includes("play");
  stage.part("back").hidden = stage.part("forward").hidden = without.includes("step");
}
