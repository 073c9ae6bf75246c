import { make } from "./dom.js";
import { whole } from "./wording.js";
/** @import { Child } from "./dom.js" */

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act, classes = "") {
  const element = make("button", { type: "button", class: classes }, label);
  element.addEventListener("click", act);
  return element;
}

/**
 * A labelled drop-down list.
 * @param {string} label
 * @param {string[]} choices
 * @param {number} first
 * @param {(index: number) => void} act
 */
export function menu(label, choices, first, act) {
  const select = make("select", { "aria-label": label }, ...choices.map((text) => make("option", "", text)));
  select.selectedIndex = first;
  select.addEventListener("change", () => act(select.selectedIndex));
  return make("label", "field", make("span", "", label), select);
}

/**
 * @param {{id: string, title: string, lead?: Child, tools?: Child[]}} heading
 * @param {Child[]} body
 */
export function card({ id, title, lead = null, tools = [] }, ...body) {
  const words = make("div", "", make("h2", { id: `${id}-title` }, title), lead && make("p", "lead", lead));
  const header = make("header", "", words, tools.length > 0 && make("div", "tools", ...tools));
  return make("section", { id, class: "card", "aria-labelledby": `${id}-title` }, header, ...body);
}

/**
 * @param {string[]} header A name that starts with # is that of a column of numbers.
 * @param {Child[][]} rows
 */
export function table(header, rows) {
  const classes = header.map((name) => (name.startsWith("#") ? "number" : ""));
  const heads = header.map((name, i) =>
    make("th", { scope: "col", class: classes[i] }, name.replace(/^#/, "")),
  );
  const lines = rows.map((row) => make("tr", "", ...row.map((cell, i) => make("td", classes[i], cell))));
  const grid = make("table", "", make("thead", "", make("tr", "", ...heads)), make("tbody", "", ...lines));
  return make("div", "scrolls", grid);
}

/**
 * Names that fold away under a title with their count. Nothing when there are none.
 * @param {string} title
 * @param {string[]} names
 */
export function namesList(title, names, isOpen = false) {
  if (names.length === 0) return null;
  const summary = make("summary", "", `${title} (${whole(names.length)})`);
  return make("details", isOpen ? { open: "" } : "", summary, make("pre", "", names.join("\n")));
}

/** @param {[mark: string, label: string][]} entries */
export function legend(entries) {
  return make(
    "ul",
    "legend",
    ...entries.map(([mark, label]) => make("li", "", make("i", `key ${mark}`), label)),
  );
}

/**
 * @param {string} text
 * @param {"good" | "bad" | "warn" | "plain"} tone
 */
export function badge(text, tone) {
  return make("span", `badge ${tone}`, text);
}

/** @param {Child[]} children */
export function notice(...children) {
  return make("div", "notice", ...children);
}

/**
 * A command, with a button that copies what `code` then holds.
 * @param {HTMLElement} code
 */
export function copyable(code) {
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy"), 1500);
    } catch {
      // Where the clipboard is closed to pages, the user can still copy a selection.
      getSelection()?.selectAllChildren(code);
    }
  });
  return make("div", "command", code, copy);
}
