// Which keys drive playback. A clicker's always do, whatever was last touched.

const STEPS = { " ": 0, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const TAKES_TEXT =
  "textarea, [contenteditable], [data-testid=data-grid-canvas], [role=gridcell], " +
  "input:is(:not([type]), [type=text], [type=number]):not([readonly], [inputmode=none])";
const TAKES_ARROWS =
  "input, select, [role=slider], [role=tab], [role=listbox], [role=menu], [role=radiogroup]";
const TAKES_SPACE =
  "button, a, summary, select, [type=checkbox], [role=button], [role=tab], [role=combobox], " +
  "[role=option], [role=menuitem]";

let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);
addEventListener("keydown", ({ key }) => (tabbed ||= key === "Tab"), true);

/** Whether the focus is where Tab put it, and not just where a click left it. */
export const cameByKeyboard = () => tabbed;

function focusWants(key, focused) {
  if (key.startsWith("Page") || !focused.closest) return false;
  if (focused.closest(TAKES_TEXT)) return true;
  if (key === " ") return tabbed && focused.closest(TAKES_SPACE);
  return focused.closest(TAKES_ARROWS) || (tabbed && focused.matches(".picture"));
}

/** A stage in a dialog has the keys while it is open. */
function hasKeys(host) {
  const inDialog = document.querySelector("[role=dialog] [data-testid=stBidiComponentIsolated]");
  return host === (inDialog?.shadowRoot?.querySelector(".stage") ? inDialog : host);
}

export function listenForKeys(stage, host, signal) {
  // Before any control sees the key, and on its way up too, since that is when Space clicks.
  const take = (event) => {
    const { key, type, ctrlKey, altKey, metaKey } = event;
    if (!(key in STEPS) || ctrlKey || altKey || metaKey || stage.scene.still) return;
    if (!hasKeys(host) || focusWants(key, event.composedPath()[0])) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "keyup") return;
    if (key === " ") stage.playback.toggle();
    else stage.deck.step(STEPS[key]);
  };
  for (const type of ["keydown", "keyup"]) addEventListener(type, take, { capture: true, signal });
}

/** A slide's frame may load long before its turn, and must not take the keys until then. */
export function focusWhenInView(signal) {
  const whole = 0.95;
  const watcher = new IntersectionObserver(
    (changes) => changes.at(-1).intersectionRatio >= whole && focus(),
    { threshold: whole },
  );
  const pane = document.body.appendChild(document.createElement("div"));
  pane.style.cssText = "position: fixed; inset: 0; pointer-events: none";
  watcher.observe(pane);
  signal.addEventListener("abort", () => (watcher.disconnect(), pane.remove()));
}

/** Streamlit gives the focus back to the stage as a whole, which cannot hold it. */
export function returnFocusAfterDialog(button, signal) {
  let opened = false;
  // The page can stay inert for a moment after the dialog has gone.
  const restore = () =>
    button.getRootNode().host.closest("[inert]")
      ? requestAnimationFrame(restore)
      : button.focus({ preventScroll: true });
  const watcher = new MutationObserver(() => {
    const open = Boolean(document.querySelector("[data-testid=stDialog] [role=dialog]"));
    if (opened && !open) {
      watcher.disconnect();
      restore();
    }
    opened ||= open;
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => watcher.disconnect());
}
