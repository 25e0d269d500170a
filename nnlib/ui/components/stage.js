// Mounts a stage, with the player that `link.js` has brought.

const brought = (resolve) =>
  addEventListener("neural-lab-player", () => resolve(window.stageModule));

export default function mount(component) {
  const mounted = (window.stageModule ?? new Promise(brought)).then((module) =>
    module.default(component),
  );
  return () => mounted.then((unmount) => unmount());
}
