// A component is a single module, so each of the player's gets an address of its own here. The
// browser does the importing: an import that is missed cannot be resolved, and fails aloud.
/* global SOURCES */

const addresses = {};

function addressOf(name) {
  if (addresses[name]) return addresses[name];
  let source = SOURCES[name];
  for (const other of Object.keys(SOURCES).filter((each) => source.includes(`"./${each}"`)))
    source = source.replaceAll(`"./${other}"`, `"${addressOf(other)}"`);
  return (addresses[name] = URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

// Not a top-level await, which Safari mishandles when several stages import this at once.
const stage = import(addressOf("stage.js"));

export default function mount(component) {
  const mounted = stage.then((module) => module.default(component));
  return () => mounted.then((unmount) => unmount());
}
