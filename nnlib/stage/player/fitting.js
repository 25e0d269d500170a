// Fits the stage to its window and its theme.

const STILL_HEIGHT = 210;
const PHONE = 640; // px of the stage's width, below which its parts are stacked
const COMPACT = 1100; // px, below which a stage that fills a frame has no side
// What the picture leaves of the window's height: px for the page, and ems for the stage's own rows.
const ROOM = { normal: [104, 12.4], large: [60, 11.2], phone: [60, 20], compact: [0, 13.2] };
const FILLING_MARGIN = 14; // px, in place of the page's, for a stage that is alone in its window

/** A phone's row of tools is too short for them, and the row under Play has room. */
function placeSaveAndShare({ part }, phone) {
  const row = part(phone && !part("transport").hidden ? "transport" : "tools");
  if (part("save").parentNode === row) return;
  row.append(part("save"), part("share"));
  row.after(part("saving"));
}

/** Returns whether it laid the stage out: `always`, or because its surroundings had changed. */
export function fit(stage, always) {
  const phone = stage.element.clientWidth < PHONE;
  stage.element.classList.toggle("phone", phone);
  placeSaveAndShare(stage, phone);
  const { fills, large, whole } = stage.options;
  const compact = Boolean(fills) && !whole && !phone && stage.element.clientWidth < COMPACT;
  stage.element.classList.toggle("compact", compact);
  const style = getComputedStyle(stage.part("ruler"));
  const [em, width] = [parseFloat(style.fontSize), stage.part("holder").clientWidth];
  const theme = {
    ink: style.color,
    paper: style.backgroundColor,
    border: style.borderColor,
    font: style.fontFamily,
    size: Math.round(0.8 * em),
  };
  const signature = [width, innerHeight, devicePixelRatio, ...Object.values(theme)].join();
  if (!always && signature === stage.signature) return false;
  stage.signature = signature;

  const [page, ems] = ROOM[phone ? "phone" : compact ? "compact" : large ? "large" : "normal"];
  const pixels = fills ? FILLING_MARGIN : page;
  const shelf = phone ? stage.part("shelf").offsetHeight : 0;
  const tallest = stage.scene.still
    ? STILL_HEIGHT
    : Math.max(282, innerHeight - pixels - shelf - ems * em);
  stage.view.arrange(stage.scene, width, tallest, theme, stage.detailed);
  stage.part("details").hidden = !stage.view.foldsPanels;
  stage.part("details").setAttribute("aria-expanded", stage.detailed);
  stage.curves.arrange(stage.scene, theme);
  return true;
}
