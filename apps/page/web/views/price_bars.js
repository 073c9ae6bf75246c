import { price } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { figure } from "../ui/wording.js";
/** @import { Selection } from "../data/selection.js" */
/** @import { Summary } from "../data/types.js" */

/**
 * A row of a chart of bars.
 * @param {string} label
 * @param {string} kind Its class.
 * @param {number} share Of the full length.
 * @param {string} value
 */
export function barRow(label, kind, share, value) {
  const bar = make("i", `bar ${kind}`);
  bar.style.width = `${100 * Math.min(1, share || 0)}%`;
  return make(
    "div",
    `row ${kind}`,
    make("span", "", label),
    make("span", "track", bar),
    make("span", "number", value),
  );
}

/**
 * The selected plan's price beside today's, the greedy methods' and the bound.
 * @param {Summary} summary
 * @param {Selection} selection
 */
export function priceBars({ plans, baselines, price_bound: bound, relative_prices: relative }, selection) {
  const bars = make("div", "bars");
  const dearest = Math.max(...plans.map(price.of));
  /** @type {(label: string, kind: string, value: number) => HTMLElement} */
  const row = (label, kind, value) => barRow(label, kind, value / dearest, figure(value));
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
