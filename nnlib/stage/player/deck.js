// The clicker in a talk: a screen's chosen steps, its end, and then the next screen.
import { fromBase64 } from "./unpack.js";

export class Deck {
  turning = null; // the turn that Python has yet to answer
  heading = 0; // the direction of a turn whose screen is not up yet
  presses = []; // made meanwhile

  /** `open(options, bytes)` puts a screen on the stage. */
  constructor(stage, open) {
    Object.assign(this, { stage, open });
  }

  get talk() {
    return this.stage.options.talk;
  }

  step(direction) {
    const { playback, committed } = this.stage;
    if (!this.talk) return playback.step(direction);
    if (this.heading) return this.presses.push(direction);
    const steps = committed.steps.numbers;
    const frameOf = (step) =>
      Math.max(
        0,
        steps.findLastIndex((each) => each <= step),
      );
    const stops = [...this.talk.steps.map(frameOf), playback.last];
    const from = playback.pace ? playback.goal : playback.frame;
    const next = direction > 0 ? stops.find((at) => at > from) : stops.findLast((at) => at < from);
    if (next === undefined) this.turn(direction);
    else if (direction > 0) playback.travel(next);
    else playback.seek(next);
  }

  turn(direction) {
    const { stage, talk } = this;
    const number = talk.number + direction;
    if (number < 1 || number > talk.count) return this.leave(direction);
    this.heading = direction;
    stage.playback.seek(stage.playback.frame);
    if (!stage.options.offline) this.turning = stage.report({ name: "turn", ids: [number] });
    const ahead = window.parcels?.[`screen ${number}`]?.data;
    if (ahead?.options.talk.id !== talk.id) return;
    const { leads, large, fills, undo } = stage.options;
    this.open({ ...ahead.options, leads, large, fills, undo }, fromBase64(ahead.scene));
  }

  /** In a frame among slides, the clicker goes on to the next. These are reveal.js's words. */
  leave(direction) {
    if (top === self) return;
    const message = JSON.stringify({ method: direction > 0 ? "next" : "prev" });
    for (const outer of new Set([parent, top])) outer.postMessage(message, "*");
    top.focus();
  }

  /** Whether Python sent `options` before it knew of the latest turn. */
  outruns(options) {
    if (options.acknowledged < this.turning?.number) return true;
    this.turning = null;
    return false;
  }

  /** The step at which to open the screen that has come, or null if it is the same screen. */
  arrival(before) {
    const { talk, at } = this.stage.options;
    if (!talk || (talk.id === before?.talk?.id && talk.number === before.talk.number)) return null;
    return this.heading < 0 ? -1 : at;
  }

  arrived() {
    if (this.heading) this.stage.redraw();
    this.heading = 0;
    for (const direction of this.presses.splice(0)) this.step(direction);
  }
}
