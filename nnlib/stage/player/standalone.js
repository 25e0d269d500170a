// Runs the player with no server, from the screens in the page that `standalone.py` writes.
import { openOn } from "./stage.js";
import { fromBase64 } from "./unpack.js";

export default function start() {
  const screens = JSON.parse(document.getElementById("screens").textContent);
  window.parcels = Object.fromEntries(screens.map((data, at) => [`screen ${at + 1}`, { data }]));
  const root = document.querySelector("main").attachShadow({ mode: "open" });
  root.append(document.querySelector("template").content);
  openOn(root, screens[0].options, fromBase64(screens[0].scene));
}
