// Writes frames as a looping GIF, the one moving picture that every slide program plays.

const CLEAR = 256;
const UNCHANGED = 255; // the palette's transparent entry

const shadeAt = (pixels, at) =>
  ((pixels[at] >> 2) << 12) | ((pixels[at + 1] >> 2) << 6) | (pixels[at + 2] >> 2);
const colourOf = (shade) =>
  [12, 6, 0].map((shift) => Math.round((((shade >> shift) & 63) * 255) / 63));
const distance = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
const word = (number) => [number & 255, number >> 8];
const letters = (text) => new TextEncoder().encode(text);

/** The commonest colours of the `samples`, leaving out any that another nearly matches. */
function paletteOf(samples) {
  const counts = new Uint32Array(1 << 18);
  for (const pixels of samples)
    for (let at = 0; at < pixels.length; at += 4) counts[shadeAt(pixels, at)]++;
  const shades = [...counts.keys()].filter((shade) => counts[shade]);
  const palette = [];
  for (const colour of shades.sort((a, b) => counts[b] - counts[a]).map(colourOf)) {
    const apart = palette.length / 2; // rarer colours must differ more
    if (palette.length < UNCHANGED && palette.every((other) => distance(colour, other) > apart))
      palette.push(colour);
  }
  return palette;
}

/** LZW, in the blocks of at most 255 bytes that the format asks for. */
function compressed(indices) {
  const [bytes, codes] = [[], new Map()];
  let [held, bits, next] = [0, 0, CLEAR + 2];
  const write = (code) => {
    held |= code << bits;
    for (bits += 32 - Math.clz32(next - 1); bits >= 8; bits -= 8, held >>= 8)
      bytes.push(held & 255);
  };
  write(CLEAR);
  let run = indices[0];
  for (let at = 1; at < indices.length; at++) {
    const longer = (run << 8) | indices[at];
    if (codes.has(longer)) {
      run = codes.get(longer);
      continue;
    }
    write(run);
    run = indices[at];
    codes.set(longer, next++);
    if (next < 4096) continue;
    write(CLEAR);
    codes.clear();
    next = CLEAR + 2;
  }
  write(run);
  next++;
  write(CLEAR + 1);
  if (bits) bytes.push(held);
  const blocks = [8];
  for (let at = 0; at < bytes.length; at += 255)
    blocks.push(Math.min(255, bytes.length - at), ...bytes.slice(at, at + 255));
  return [...blocks, 0];
}

export class Gif {
  /** `samples` are the RGBA pixels of a few frames, which choose the colours. */
  constructor(width, height, samples) {
    this.size = [...word(width), ...word(height)];
    this.palette = paletteOf(samples);
    this.nearest = new Int16Array(1 << 18).fill(-1);
    this.shown = new Uint8Array(width * height).fill(UNCHANGED);
    const table = Array.from({ length: 256 }, (_, at) => this.palette[at] ?? [0, 0, 0]).flat();
    const loops = [0x21, 0xff, 11, ...letters("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.parts = [[...letters("GIF89a"), ...this.size, 0xf7, 0, 0, ...table, ...loops]];
  }

  indexOf(shade) {
    if (this.nearest[shade] < 0) {
      const distances = this.palette.map((other) => distance(colourOf(shade), other));
      this.nearest[shade] = distances.indexOf(Math.min(...distances));
    }
    return this.nearest[shade];
  }

  add(pixels, seconds) {
    const changes = this.shown.map((before, at) => {
      this.shown[at] = this.indexOf(shadeAt(pixels, 4 * at));
      return this.shown[at] === before ? UNCHANGED : this.shown[at];
    });
    const timing = [0x21, 0xf9, 4, 5, ...word(Math.round(100 * seconds)), UNCHANGED, 0];
    this.parts.push([...timing, 0x2c, 0, 0, 0, 0, ...this.size, 0], compressed(changes));
  }

  get blob() {
    const parts = [...this.parts, [0x3b]].map((part) => new Uint8Array(part));
    return new Blob(parts, { type: "image/gif" });
  }
}
