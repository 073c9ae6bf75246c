import { make } from "./dom.js";
import { button } from "./widgets.js";
/** @import { Child } from "./dom.js" */

/** Starts with the system's theme, and follows it. Canvases must be told, and are by a "theme" event. */
function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const toggle = button("", () => use(root.dataset.theme !== "dark"));

  /** @param {boolean} dark */
  function use(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    toggle.textContent = dark ? "Light theme" : "Dark theme";
    document.dispatchEvent(new Event("theme"));
  }
  system.addEventListener("change", () => use(system.matches));
  use(system.matches);
  return toggle;
}

/** @param {Child[]} children */
export function masthead(...children) {
  const logo = make("span", "logo", make("i"), make("i"), make("i"));
  return make("header", "masthead", make("span", "brand", logo, "Stowage"), ...children, themeSwitch());
}
