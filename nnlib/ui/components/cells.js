// Real buttons over a chart's cells, since Plotly's own selection misses taps and has no keys.

export default function mount({ parentElement: root, data: { name, labels, columns, margin } }) {
  const grid = root.querySelector(".cells");
  grid.style.inset = `${margin.t}px ${margin.r}px ${margin.b}px ${margin.l}px`;
  grid.style.gridTemplateColumns = `repeat(${columns}, 1fr)`;
  const rows = labels.length / columns;
  labels.forEach((label, cell) => {
    const button = grid.children[cell] ?? grid.appendChild(document.createElement("button"));
    button.setAttribute("aria-label", label);
    button.style.gridArea = `${rows - Math.floor(cell / columns)} / ${1 + (cell % columns)}`;
    button.onclick = () =>
      dispatchEvent(new CustomEvent("neural-lab-report", { detail: { name, ids: [cell] } }));
  });
}
