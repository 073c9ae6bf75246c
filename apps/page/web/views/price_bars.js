import { price, sum } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
/** @import { Selection } from "../data/selection.js" */
/** @import { Summary } from "../data/types.js" */

/** @type {(kind: string, share: number) => HTMLElement} */
export function bar(kind, share) {
  const element = make("i", `bar ${kind}`);
  element.style.width = `${100 * Math.min(1, share || 0)}%`;
  return element;
}

/**
 * A row of a chart of bars.
 * @param {string} label
 * @param {string} kind Its class.
 * @param {number} share Of the full length.
 * @param {string} value
 * @param {number | null} knee A share to mark.
 */
export function barRow(label, kind, share, value, knee = null) {
  const mark = knee === null ? null : make("i", "knee");
  if (mark) mark.style.left = `${100 * Math.min(1, knee ?? 0)}%`;
  return make(
    "div",
    `row ${kind}`,
    make("span", "", label),
    make("span", "track", bar(kind, share), mark),
    make("span", "number", value),
  );
}

/**
 * The selected plan's price beside today's, the greedy methods' and the bound.
 * @param {Summary} summary
 * @param {Selection} selection
 */
export function priceBars(summary, selection) {
  const { plans, baselines, price_bound: bound, relative_prices: relative } = summary;
  const bars = make("div", "bars");
  const dearest = Math.max(...plans.map(price.of));
  /** @type {(label: string, kind: string, value: number) => HTMLElement} */
  const row = (label, kind, value) => barRow(label, kind, value / dearest, sum(value, summary, dearest));
  const dearestFirst = [...baselines].sort((a, b) => price.of(b.result) - price.of(a.result));
  selection.follow(["choice"], () =>
    fill(
      bars,
      row("Today", "today", price.of(plans[0])),
      ...dearestFirst.map(({ name, result }) => row(name, "greedy", price.of(result))),
      row(`Plan ${selection.plan.id}`, "chosen", price.of(selection.plan)),
      bound !== null && row("Lower bound", "bound", bound),
    ),
  );
  return make(
    "figure",
    "",
    make("figcaption", "", relative ? "Price, in relative units" : "Price a month"),
    bars,
  );
}
