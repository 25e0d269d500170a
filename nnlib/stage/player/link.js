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

// Sent once for a page, since each stage's own message is sent again with every new scene.
export default function mount() {
  window.stageModule ??= import(addressOf("stage.js"));
  dispatchEvent(new Event("neural-lab-player"));
}
