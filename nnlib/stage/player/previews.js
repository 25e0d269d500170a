// Fetches the ends of runs that the viewer may be about to ask for, so that a drag needs no server.
import { fromBase64, payloadOf, readOptions, readScene } from "./unpack.js";

const MOST_KEPT = 150;
const SLOW = 1.5; // seconds for one preview, past which only the one under the thumb is fetched
const HOVER = 50; // ms
const OVERLAP = 25; // ms
const CROWDED = { refusal: "The server has been busy, so the picture follows when you let go." };

let requests = 0;

export class Previews {
  scenes = new Map(); // by key: a scene, a refusal, or null while it is being unpacked
  wishes = []; // {key, report}, most wanted first

  constructor(stage) {
    this.stage = stage;
  }

  get(key) {
    return this.resting && !this.scenes.has(key) ? CROWDED : this.scenes.get(key);
  }

  /** A press may follow a hover at once, so what is only `likely` lets that go first. */
  want(wishes, likely = false) {
    this.wishes = wishes;
    for (const { key, stored } of wishes)
      if (stored && !this.scenes.has(key)) this.keep(key, readScene(fromBase64(stored)));
    clearTimeout(this.hovering);
    if (likely) this.hovering = setTimeout(() => this.ask(), HOVER);
    else this.ask();
  }

  /** Python has a new screen, so what it refused for the last may now be welcome. */
  restart() {
    this.refused = null;
    this.ask();
  }

  ask() {
    const { basis } = this.stage.options;
    const line = window.parcels?.line;
    const wishes = this.wishes
      .slice(0, this.slow ? 1 : undefined)
      .filter(({ key }) => !this.scenes.has(key));
    // Once the thumb has moved, its wishes go while the last answer is still on its way back.
    const overtakes =
      this.wishes[0]?.key !== this.asked?.key && performance.now() - this.asked?.sent > OVERLAP;
    const busy = (this.asked && !overtakes) || this.refused === basis || this.stage.reports.length;
    if (busy || this.resting || !line || !wishes.length) return;
    const number = ++requests;
    this.asked = { basis, number, key: this.wishes[0].key, sent: performance.now() };
    line.send("wishes", { basis, number, wishes });
  }

  open({ kind, data }) {
    if (kind === "line") this.asked = null; // a run of the whole page has ended any other
    if (kind === "line" && !data.crowded && data.run !== this.restsOn) this.wake();
    if (kind === "previews") this.unpack(readOptions(data), payloadOf(data));
    this.ask();
  }

  unpack({ previews, ends, outdated, rest }, bytes) {
    let start = 0;
    for (const { key, size, refusal } of previews) {
      this.keep(key, refusal ? { refusal } : readScene(bytes.subarray(start, (start += size))));
    }
    if (previews.length) this.slow = previews.at(-1).seconds > SLOW;
    if (rest) this.rest(rest);
    if (!this.asked || ends !== this.asked.number) return; // a later request is still out
    if (outdated) this.refused = this.asked.basis;
    this.asked = null;
  }

  /** The server is too busy to be asked. */
  rest(seconds) {
    this.wake();
    this.restsOn = window.parcels.line.data.run;
    this.resting = setTimeout(() => {
      this.wake();
      this.ask();
    }, 1000 * seconds);
    if (this.stage.trial) this.stage.showTrial();
  }

  wake() {
    clearTimeout(this.resting);
    this.resting = null;
  }

  keep(key, scene) {
    this.scenes.set(key, null);
    for (const old of [...this.scenes.keys()].slice(0, -MOST_KEPT)) this.scenes.delete(old);
    Promise.resolve(scene).then((ready) => {
      this.scenes.set(key, ready);
      if (this.stage.trial) this.stage.showTrial();
    });
  }

  close() {
    clearTimeout(this.hovering);
    clearTimeout(this.resting);
  }
}
