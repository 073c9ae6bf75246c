import { amendQuery, query } from "./address.js";
import { make } from "./dom.js";
import { button } from "./widgets.js";
/** @import { Child } from "./dom.js" */

/**
 * Follows the system's theme until the switch or the address names one. Canvases must be told, and are by a "theme"
 * event.
 */
function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const toggle = button("", () => use(root.dataset.theme === "dark" ? "light" : "dark"));
  let named = "";

  /** @param {string | null} theme */
  function use(theme) {
    if (theme === "dark" || theme === "light") named = theme;
    amendQuery({ theme: named });
    const shown = named || (system.matches ? "dark" : "light");
    if (shown === root.dataset.theme) return;
    root.dataset.theme = shown;
    toggle.textContent = shown === "dark" ? "Light theme" : "Dark theme";
    document.dispatchEvent(new Event("theme"));
  }
  system.addEventListener("change", () => use(null));
  addEventListener("hashchange", () => use(query().get("theme")));
  use(query().get("theme"));
  return toggle;
}

/** @param {Child[]} children */
export function masthead(...children) {
  const logo = make("span", "logo", make("i"), make("i"), make("i"));
  return make("header", "masthead", make("span", "brand", logo, "Stowage"), ...children, themeSwitch());
}
