// Paints a grid of levels through a colour ramp.

const MOST_PIXELS = 420; // along a side; the browser stretches from there
const sheets = new Map();

function sheetOf(width, height) {
  const key = `${width}x${height}`;
  if (!sheets.has(key)) {
    if (sheets.size > 8) sheets.clear();
    const context = new OffscreenCanvas(width, height).getContext("2d", {
      willReadFrequently: true,
    });
    const image = context.createImageData(width, height);
    sheets.set(key, { context, image, pixels: new Uint32Array(image.data.buffer) });
  }
  return sheets.get(key);
}

/**
 * Levels are blended before they are coloured, so that edges stay sharp however far they grow.
 * While `moving`, a dense screen gets the detail of an ordinary one, which is far quicker.
 */
export function paintRaster(context, levels, columns, ramp, [left, top, width, height], moving) {
  const rows = levels.length / columns;
  const detail = Math.min(moving ? 1 : devicePixelRatio, MOST_PIXELS / height);
  const [across, down] = [width, height].map((side) => Math.max(2, Math.round(side * detail)));
  const { context: sheet, image, pixels } = sheetOf(across, down);
  const colours = new Uint32Array(ramp.buffer, ramp.byteOffset, 256);
  const line = new Float32Array(columns + 1);
  const stride = (columns - 1) / (across - 1);

  for (let y = 0, pixel = 0; y < down; y++) {
    const place = ((down - 1 - y) * (rows - 1)) / (down - 1);
    const row = Math.min(place | 0, rows - 2);
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      line[column] = levels[at] + (levels[at + columns] - levels[at]) * (place - row);
    }
    for (let x = 0; x < across; x++) {
      const column = (x * stride) | 0;
      const level = line[column] + (line[column + 1] - line[column]) * (x * stride - column);
      pixels[pixel++] = colours[(level + 0.5) | 0];
    }
  }
  sheet.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = !moving || detail < 1;
  context.drawImage(sheet.canvas, left, top, width, height);
  context.imageSmoothingEnabled = true;
}
