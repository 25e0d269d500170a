// Brings the focus into a menu that has just opened, which is otherwise at the end of the page.

export default function mount({ parentElement: root }) {
  root.querySelector("div").focus({ preventScroll: true });
}
