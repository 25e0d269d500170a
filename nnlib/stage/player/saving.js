// Saves the picture for a slide, and the playback as an animation.
import { Gif } from "./gif.js";
import { View } from "./view.js";
import { momentLine } from "./words.js";

const [PICTURE_WIDTH, ANIMATION_WIDTH, ANIMATION_FRAMES] = [1920, 960, 60];
const SECONDS = { least: 4, most: 10, atEnd: 2 };

/** Gives a function that paints any moment on a 16:9 canvas, over two lines on what it shows. */
function painter(stage, width) {
  const { scene } = stage;
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width, height: (9 * width) / 16 });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  const [unit, view] = [width / 64, new View(document.createElement("canvas"))];
  const scale = Math.max(1 / devicePixelRatio, 0.5 * (PICTURE_WIDTH / width)); // of the view's px
  const theme = { ...stage.view.theme, size: Math.round(0.9 * unit * scale) };
  view.locked = true;
  view.arrange(scene, 62 * unit * scale, 30 * unit * scale, theme, true);
  const height = (62 * unit * view.canvas.height) / view.canvas.width;
  const settings = [...stage.controls.said, stage.options.summary].filter(Boolean).join(" · ");

  const writeLine = (text, weight, size, down) => {
    const font = (share) => `${weight} ${share * size * unit}px ${theme.font}`;
    context.font = font(1);
    context.font = font(Math.min(1, (62 * unit) / context.measureText(text).width));
    context.fillText(text, width / 2, down * unit);
  };

  return (position) => {
    view.draw(position);
    context.fillStyle = theme.paper;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(view.canvas, unit, 16 * unit - height / 2, 62 * unit, height);
    Object.assign(context, { fillStyle: theme.ink, textAlign: "center" });
    writeLine(momentLine(scene, Math.ceil(position)), 600, 1.4, 33.1);
    writeLine(settings, 400, 1, 35);
    return context;
  };
}

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  URL.revokeObjectURL(link.href);
}

export function savePicture(stage) {
  const { canvas } = painter(stage, PICTURE_WIDTH)(stage.playback.frame);
  canvas.toBlob((blob) => download(blob, "neural-lab.png"));
}

export async function saveAnimation(stage, button) {
  stage.restore();
  if (stage.trial) return; // a preview has only its last frame
  const { last, rate } = stage.playback;
  const paint = painter(stage, ANIMATION_WIDTH);
  const size = [ANIMATION_WIDTH, (9 * ANIMATION_WIDTH) / 16];
  const pixelsAt = (share) => paint(share * last).getImageData(0, 0, ...size).data;
  const gif = new Gif(...size, [0, 0.3, 0.6, 1].map(pixelsAt));
  const seconds = Math.max(SECONDS.least, Math.min(last / rate, SECONDS.most));
  const label = button.textContent;
  button.disabled = true;
  for (let frame = 0; last && frame < ANIMATION_FRAMES; frame++) {
    button.textContent = `Drawing ${frame + 1} of ${ANIMATION_FRAMES}`;
    await new Promise(requestAnimationFrame);
    gif.add(pixelsAt(frame / ANIMATION_FRAMES), seconds / ANIMATION_FRAMES);
  }
  gif.add(pixelsAt(1), SECONDS.atEnd);
  Object.assign(button, { textContent: label, disabled: false });
  download(gif.blob, "neural-lab.gif");
}
