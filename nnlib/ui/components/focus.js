// Brings the focus into a menu that has just opened, which is otherwise at the end of the page.

export default function mount({ parentElement: root }) {
  const place = root.querySelector("[tabindex]");
  // The menu is hidden until it has been placed, and takes no focus before that.
  const enter = () => {
    place.focus({ preventScroll: true });
    root.entered = root.activeElement === place;
    if (!root.entered && place.isConnected) requestAnimationFrame(enter);
  };
  if (!root.entered) enter();
}
