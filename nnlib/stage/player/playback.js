// The clock: where in the frames we are, and the one animation loop.

const STEP_RATE = 5; // frames a second, when gliding through a single step

export class Playback {
  position = 0; // in frames; fractional on the way to `goal`
  goal = 0;
  last = 0;
  playing = false;
  speed = 1;

  constructor(show) {
    this.show = show;
  }

  get frame() {
    return this.playing ? Math.ceil(this.position) : this.goal;
  }

  seek(frame) {
    this.playing = false;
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
    this.seek(from);
    this.goal = Math.max(0, from + direction);
  }

  wake() {
    this.request ??= requestAnimationFrame((now) => this.tick(now));
  }

  stop() {
    cancelAnimationFrame(this.request);
  }

  tick(now) {
    const seconds = Math.min(now - (this.before ?? now), 100) / 1000;
    const most = seconds * (this.playing ? this.rate * this.speed : STEP_RATE);
    const left = this.goal - this.position;
    this.position = Math.abs(left) <= most ? this.goal : this.position + Math.sign(left) * most;
    const moving = this.position !== this.goal;
    this.playing &&= moving;
    [this.request, this.before] = [null, moving ? now : null];
    if (moving) this.wake();
    this.show();
  }
}

const KEYS = { " ": 0, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const KEEPS_KEYS =
  "input, textarea, select, canvas[tabindex], [contenteditable], [role=slider], [role=tab], [role=grid], " +
  "[role=gridcell], [role=listbox], [role=menu], [role=radio], [role=radiogroup]";
const KEEPS_SPACE = "button, a, summary, [role=button], [role=switch], [role=checkbox]";

/** Drive playback from a key, unless the focused control has a use for it. */
export function handleKey(event, playback, host) {
  if (
    !(event.key in KEYS) ||
    event.defaultPrevented ||
    event.ctrlKey ||
    event.altKey ||
    event.metaKey
  )
    return;
  const [focused] = event.composedPath();
  const paging = event.key.startsWith("Page") && focused.matches?.("[role=tab], [type=checkbox]");
  if (!paging && focused.closest?.(KEEPS_KEYS)) return;
  if (event.key === " " && focused.closest?.(KEEPS_SPACE)) return;
  if (event.target.closest?.("[role=dialog]") !== host.closest("[role=dialog]")) return;
  event.preventDefault();
  if (event.key === " ") playback.toggle();
  else playback.step(KEYS[event.key]);
}
