// A component is a single module, so each of the player's gets an address of its own here. The
// browser does the importing: an import that is missed cannot be resolved, and fails aloud.

const addressFor = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** Imports the module `main`, from each module's source by its name. */
export function link(sources, main) {
  const addresses = {};
  function addressOf(name) {
    if (addresses[name]) return addresses[name];
    let source = sources[name];
    for (const other of Object.keys(sources).filter((each) => source.includes(`"./${each}"`)))
      source = source.replaceAll(`"./${other}"`, `"${addressOf(other)}"`);
    return (addresses[name] = addressFor(source));
  }
  const entry = `export { default } from "${addressOf(main)}";`;
  // Named together, they load together, and not one level of imports after another.
  const all = Object.values(addresses).map((address) => `import "${address}";`);
  return import(addressFor(entry + all.join("")));
}

// Sent once for a page, since each stage's own message is sent again with every new scene.
export default function mount({ data }) {
  const sources = () =>
    new Response(new Response(data).body.pipeThrough(new DecompressionStream("deflate"))).json();
  window.stageModule ??= sources().then((all) => link(all, "stage.js"));
  dispatchEvent(new Event("neural-lab-player"));
}
