import { hotNodes, moves, outages, price, risk, sum } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { percent } from "../ui/wording.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */

/**
 * The selected plan's number, which can be typed, and its main figures. They stay in view beside the sliders.
 * @param {Run} run
 * @param {Selection} selection
 */
export function glance({ summary, today }, selection) {
  const box = make("input", { type: "number", id: "plan-id", min: "0", max: `${summary.plans.length - 1}` });
  const showId = () => (box.value = `${selection.plan.id}`);
  // On the way to "36", "3" is another plan, which might raise the limit on moves.
  box.addEventListener(
    "change",
    () => box.value !== "" && box.reportValidity() && selection.pick(summary.plans[box.valueAsNumber]),
  );
  box.addEventListener("blur", showId);
  const figures = make("dl");
  selection.follow(["choice"], () => {
    const { plan } = selection;
    if (box.valueAsNumber !== plan.id) showId();
    const now = price.of(today);
    const pairs = [
      [summary.relative_prices ? "Price" : "A month", sum(price.of(plan), summary, now)],
      ["Saved", percent(now > 0 ? 1 - price.of(plan) / now : 0)],
      ...[moves, hotNodes, risk].map(({ label, show, of }) => [label, show(of(plan))]),
      ...(plan.exposure ? [["Down", outages.show(outages.of(plan))]] : []),
    ];
    fill(
      figures,
      ...pairs.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value))),
    );
  });
  const field = make(
    "div",
    "field",
    make("label", { for: box.id }, "Plan"),
    box,
    make("span", "", `of ${summary.plans.length - 1}`),
  );
  return make("div", { id: "glance" }, field, figures);
}
