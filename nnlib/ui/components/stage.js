// Mounts a stage, with the player that `link.js` has brought.

const brought = (resolve) =>
  addEventListener("neural-lab-player", () => resolve(window.stageModule));

export default function mount(component) {
  // Every call waits on the same promise, so that older data cannot be mounted after newer.
  window.stageReady ??= window.stageModule ?? new Promise(brought);
  const mounted = window.stageReady.then((module) => module.default(component));
  return () => mounted.then((unmount) => unmount());
}
