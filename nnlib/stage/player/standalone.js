// Runs the player with no server, from the screens in the page that `standalone.py` writes.
import { openOn } from "./stage.js";
import { fromBase64 } from "./unpack.js";

export default function start() {
  const screens = JSON.parse(document.getElementById("screens").textContent);
  window.parcels = Object.fromEntries(screens.map((data, at) => [`screen ${at + 1}`, { data }]));
  const root = document.querySelector("main").attachShadow({ mode: "open" });
  root.append(document.querySelector("template").content);
  const openAddress = () => {
    const { options, scene } = screens[location.hash.slice(1) - 1] ?? screens[0];
    openOn(root, options, fromBase64(scene));
  };
  // The address names the screen, so a reload keeps the place and "#12" goes to the twelfth.
  addEventListener("hashchange", openAddress);
  addEventListener("neural-lab-pause", () => {
    const hash = `#${root.querySelector(".stage").player.options.talk?.number}`;
    if (screens.length > 1 && hash !== location.hash) history.replaceState(null, "", hash);
  });
  openAddress();
}
