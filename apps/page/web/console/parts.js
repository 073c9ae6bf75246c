// What the console's views are drawn from.

import { make } from "../ui/dom.js";
import { badge, table } from "../ui/widgets.js";
import { figure, whole } from "../ui/wording.js";
/** @import { Child } from "../ui/dom.js" */
/** @import { Amounts } from "./api.js" */

/** @type {Record<string, "good" | "bad" | "warn" | undefined>} */
const tones = {
  healthy: "good",
  running: "good",
  succeeded: "good",
  approved: "good",
  applied: "good",
  applying: "good",
  warning: "warn",
  waiting: "warn",
  blocked: "warn",
  pending: "warn",
  silent: "warn",
  fatal: "bad",
  failed: "bad",
  paused: "warn",
  partial: "warn",
  stopped: "bad",
};

/** @param {string} state */
export const stateBadge = (state) => badge(state, tones[state] ?? "plain");

/**
 * "4 cores, 16 GiB memory, 1 nvidia.com/gpu".
 * @param {Amounts} amounts
 */
export function amountsIn(amounts) {
  return Object.entries(amounts)
    .filter(([name, amount]) => amount > 0 && name !== "pods")
    .map(([name, amount]) => {
      if (name === "cpu") return `${figure(amount)} ${amount === 1 ? "core" : "cores"}`;
      return `${figure(amount)} ${/^(memory|hugepages-.*|.*storage)$/.test(name) ? "GiB " : ""}${name}`;
    })
    .join(", ");
}

/**
 * A table whose rows are known again by their keys. `below` spans a row of its own.
 * @param {string[]} header As for `table`.
 * @param {{key: string | number, cells: Child[], below?: Child}[]} rows
 */
export function keyedTable(header, rows) {
  const element = table(
    header,
    rows.map(({ cells }) => cells),
  );
  [...element.querySelectorAll("tbody > tr")].forEach((line, i) => {
    const { key, below } = rows[i];
    line.setAttribute("data-key", `${key}`);
    const cell = below && make("td", { colspan: `${header.length}` }, below);
    if (cell) line.after(make("tr", { class: "below", "data-key": `below ${key}` }, cell));
  });
  return element;
}

/**
 * The first few lines, with the others folded away.
 * @param {string[]} lines
 */
export function shortList(lines, shown = 4) {
  /** @param {string[]} some */
  const list = (some) => make("ul", "", ...some.map((line) => make("li", "", line)));
  const rest = lines.slice(shown);
  const more = make("details", "", make("summary", "", `${whole(rest.length)} more`), list(rest));
  return make("div", "lines", list(lines.slice(0, shown)), rest.length > 0 && more);
}

/** @param {[label: string, value: Child][]} pairs Those with no value are left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  const entries = given.map(([label, value]) =>
    make("div", { "data-key": label }, make("dt", "", label), make("dd", "", value)),
  );
  return make("dl", "particulars", ...entries);
}
