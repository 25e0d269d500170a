// The clock: where in the frames we are, and the one animation loop.

const STEP_RATE = 5; // frames a second, when gliding through a single step
const TRAVEL_SECONDS = 2; // at most, between two of a talk's steps

export class Playback {
  position = 0; // in frames; fractional on the way to `goal`
  goal = 0;
  last = 0;
  playing = false;
  speed = 1;
  pace = 0; // frames a second, on the way to a talk's next step
  reveals = false; // an experiment has asked its question, and the next step is to its answer

  constructor(show) {
    this.show = show;
  }

  get frame() {
    return this.playing ? Math.ceil(this.position) : this.goal;
  }

  seek(frame) {
    [this.playing, this.pace] = [false, 0];
    this.position = this.goal = Math.max(0, Math.min(frame, this.last));
    this.wake();
  }

  toggle() {
    if (this.playing) return this.seek(this.frame);
    if (this.goal === this.last) this.position = 0;
    [this.playing, this.goal] = [true, this.last];
    this.wake();
  }

  /** Forward from the end starts again, so that a clicker can walk through a finished page. */
  step(direction) {
    const from = this.frame;
    if (direction > 0 && from === this.last) return this.seek(0);
    if (direction > 0 && from === 0 && this.reveals) return this.seek(this.last);
    this.seek(from);
    this.goal = Math.max(0, from + direction);
  }

  travel(frame) {
    this.seek(this.pace ? this.goal : this.frame);
    this.pace = Math.max(STEP_RATE, (frame - this.position) / TRAVEL_SECONDS);
    [this.playing, this.goal] = [true, frame];
  }

  wake() {
    this.request ??= requestAnimationFrame((now) => this.tick(now));
  }

  stop() {
    cancelAnimationFrame(this.request);
  }

  tick(now) {
    const seconds = Math.min(now - (this.before ?? now), 100) / 1000;
    const most = seconds * (this.playing ? this.pace || this.rate * this.speed : STEP_RATE);
    const left = this.goal - this.position;
    this.position = Math.abs(left) <= most ? this.goal : this.position + Math.sign(left) * most;
    const moving = this.position !== this.goal;
    if (!moving) [this.playing, this.pace] = [false, 0];
    this.reveals &&= this.position < this.last;
    [this.request, this.before] = [null, moving ? now : null];
    if (moving) this.wake();
    this.show();
  }
}
