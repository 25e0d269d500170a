// Holds the place of a chart, or of a phone's toolbar, and asks for it when it comes into view.

export default function mount({ parentElement: root }) {
  root.watcher?.disconnect();
  root.watcher = new IntersectionObserver(
    (changes) => {
      if (!changes.at(-1).isIntersecting) return;
      dispatchEvent(new CustomEvent("neural-lab-report", { detail: { name: "look" } }));
    },
    { threshold: 0.01 },
  );
  root.watcher.observe(root.host.closest("[class*=st-key-unseen]"));
  return () => root.watcher.disconnect();
}
