// Reads the bytes that packing.py writes.

/** Numbers that are the same in every frame, or differ between frames. */
export class Track {
  constructor(numbers, frames = 1, glide = false) {
    Object.assign(this, { numbers, frames, glide, width: numbers.length / frames });
  }

  /** The numbers at a position in frames. Between two, it blends them or gives the later one. */
  at(position) {
    const later = Math.min(Math.ceil(position), this.frames - 1);
    const row = (frame) => this.numbers.subarray(frame * this.width, (frame + 1) * this.width);
    if (!this.glide || later <= position) return row(later);
    const [from, to, remaining] = [row(later - 1), row(later), later - position];
    this.blend ??= new Float32Array(this.width);
    for (let i = 0; i < this.width; i++) this.blend[i] = to[i] + (from[i] - to[i]) * remaining;
    return this.blend;
  }
}

/** A function from item number to amount, for a number or a track. */
export function amounts(amount, position) {
  if (!(amount instanceof Track)) return () => amount;
  const row = amount.at(position);
  return row.length === 1 ? () => row[0] : (item) => row[item];
}

/** The text at the start of `bytes`, and the bytes after it. */
function sizedText(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [new TextDecoder().decode(bytes.subarray(4, end)), bytes.subarray(end)];
}

export function readOptions(bytes) {
  return JSON.parse(sizedText(bytes)[0]);
}

export function fromBase64(text) {
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
}

export function payloadOf(bytes) {
  return sizedText(bytes)[1];
}

/** Not through a Response, whose reads would queue behind the drawing of charts. */
async function inflate(bytes) {
  const { readable, writable } = new DecompressionStream("deflate");
  const [reader, writer, chunks] = [readable.getReader(), writable.getWriter(), []];
  writer.write(bytes);
  writer.close();
  for (let next; !(next = await reader.read()).done;) chunks.push(next.value);
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  chunks.reduce((start, chunk) => (whole.set(chunk, start), start + chunk.length), 0);
  return whole;
}

/** Frames that glide come as each byte's change from the frame before. */
function addUp(bytes, frames) {
  const frame = bytes.length / frames;
  for (let at = frame; at < bytes.length; at++) bytes[at] += bytes[at - frame];
}

export async function readScene(bytes) {
  const [outline, { buffer, byteOffset }] = sizedText(await inflate(bytes));
  const summed = new Set(); // layers can share their frames
  return JSON.parse(outline, (_, value) => {
    if (value?.start === undefined) return value;
    const Numbers = value.bytes ? Uint8Array : Float32Array;
    const numbers = new Numbers(buffer, byteOffset + value.start, value.length);
    if (value.glide && value.length && !summed.has(value.start)) {
      summed.add(value.start);
      addUp(new Uint8Array(buffer, numbers.byteOffset, numbers.byteLength), value.frames);
    }
    return new Track(numbers, value.frames, value.glide);
  });
}

const formats = {};

export function formatNumber(value, style) {
  if (!Number.isFinite(value)) return "–";
  const tiny = style === "g" && Math.abs(value) < 1e-4 && Math.abs(value) >= 1e-12;
  if (tiny || Math.abs(value) >= 1e9) return value.toExponential(1);
  const digits = { minimumFractionDigits: +style, maximumFractionDigits: +style };
  formats[style] ??= new Intl.NumberFormat("en", {
    signDisplay: "negative",
    ...(style === "g"
      ? { maximumSignificantDigits: 4, maximumFractionDigits: 6, roundingPriority: "lessPrecision" }
      : digits),
  });
  return formats[style].format(value);
}

/** An item's text, with its values filled in. A single text serves every item. */
export function textOf({ texts, values, words }, item, items, position) {
  const text = texts[Math.min(item, texts.length - 1)];
  if (!values) return text;
  const row = values.at(position);
  let next = (item * row.length) / items;
  return text.replace(/\{([\dgw])\}/g, (_, style) =>
    style === "w" ? words[row[next++]] : formatNumber(row[next++], style),
  );
}
