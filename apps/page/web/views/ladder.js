import { price, sum } from "../data/measures.js";
import { make } from "../ui/dom.js";
import { button, card, table } from "../ui/widgets.js";
import { percent } from "../ui/wording.js";
import { bar } from "./price_bars.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary } from "../data/types.js" */

/** @typedef {{title: string, price: number, plan?: PlanSummary}} Rung */

/** @type {(run: Run) => Rung[]} */
function rungsOf({ summary: { what_if: whatIf }, today, front }) {
  /** @type {(title: string, plan: PlanSummary | undefined) => Rung[]} */
  const planned = (title, plan) => (plan ? [{ title, price: price.of(plan), plan }] : []);
  /** @type {(title: string, amount: number | null | undefined) => Rung[]} A what-if keeps no plan for today's sizes. */
  const priced = (title, amount) => (typeof amount === "number" ? [{ title, price: amount }] : []);
  const steps = whatIf
    ? [
        priced("Re-packed", whatIf.ladder?.repacked),
        priced("With other node types", whatIf.ladder?.with_new_nodes),
        planned("Right-sized", front[0] ?? today),
      ]
    : [
        planned(
          "Re-packed",
          front.find((plan) => !plan.purchase),
        ),
        planned(
          "With other node types",
          front.find((plan) => plan.purchase),
        ),
      ];
  return [priced("Today", price.of(today)), ...steps].flat();
}

/**
 * What packing saves, and what other node types and new sizes add to that.
 * @param {Run} run
 * @param {Selection} selection
 */
export function ladder(run, selection) {
  const { summary } = run;
  const rungs = rungsOf(run);
  const now = price.of(run.today);
  const dearest = Math.max(...rungs.map((rung) => rung.price));
  const rows = rungs.map(({ title, price: then, plan }, i) => [
    title,
    bar(i === 0 ? "today" : "used", then / dearest),
    sum(then, summary, now),
    i > 0 && sum(now - then, summary, now),
    i > 0 && percent(now > 0 ? 1 - then / now : 0),
    plan ? button(`Plan ${plan.id}`, () => selection.pick(plan), "link") : null,
  ]);
  const header = [
    "Step",
    "",
    summary.relative_prices ? "#Price" : "#A month",
    "#Saved",
    "#Share",
    "Cheapest plan",
  ];
  /** @type {(option: string, effect: string) => HTMLElement} */
  const hint = (option, effect) => make("span", "", make("code", "", `optimize ${option}`), ` ${effect}. `);
  const hints = [
    !rungs.some(({ title }) => title === "With other node types") &&
      hint("--catalog FILE", "tries other node types"),
    !summary.what_if && hint("--rightsize", "tries requests that follow usage"),
  ];
  const lead = "By the cheapest plan that was found for each step. A step includes those above it.";
  return card(
    { id: "ladder", title: "What each step is worth", lead },
    table(header, rows),
    hints.some(Boolean) && make("p", "note", ...hints),
  );
}
