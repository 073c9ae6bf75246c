import { strategiesByPlan } from "../data/choose.js";
import {
  addsNodes,
  harms,
  labelOf,
  measures,
  money,
  newNodes,
  otherCounts,
  price,
} from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { badge, card, menu, table } from "../ui/widgets.js";
import { counted, withSign } from "../ui/wording.js";
import { deferred } from "./deferred.js";
import { differences } from "./differences.js";
/** @import { Measure } from "../data/measures.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary } from "../data/types.js" */

/** @type {(measure: Measure, ours: PlanSummary, theirs: PlanSummary) => (string | Node)[]} */
function rowOf({ label, meaning, of, show, sense }, ours, theirs) {
  const name = make("span", "", label, " ", make("small", "", meaning));
  const [a, b] = [show(of(ours)), show(of(theirs))];
  const change = of(ours) - of(theirs);
  if (a === b) return [name, a, b, "", ""];
  return [
    name,
    a,
    b,
    // From 50% to 60% is 10 points, and not 10% more.
    withSign(change, show).replace("%", " points"),
    sense * change < 0 ? badge("better", "good") : badge("worse", "bad"),
  ];
}

/**
 * The selected plan beside another.
 * @param {Run} run
 * @param {Selection} selection
 */
export function compare(run, selection) {
  const { plans } = run.summary;
  const presets = strategiesByPlan(run.summary);
  const nameOf = (/** @type {PlanSummary} */ { id }) =>
    (id === 0 ? "Today" : `Plan ${id}`) + (presets[id].length > 0 ? ` (${presets[id].join(", ")})` : "");
  // Until the operator names the other plan, it steps aside so that no plan is set against itself.
  const otherPlan = () => selection.other ?? (selection.plan.id === 1 ? plans[0] : (plans[1] ?? plans[0]));
  let other = otherPlan();
  const compared = [
    ...measures,
    ...(addsNodes(run.summary) ? [newNodes] : []),
    ...otherCounts,
    ...(run.today.exposure ? harms : []),
  ];
  const [figures, overlap] = [make("div", { id: "figures" }), make("div")];

  function showFigures() {
    const header = [
      "Measure",
      `#${nameOf(selection.plan)}`,
      `#${nameOf(other)}`,
      "#Difference",
      "Selected is",
    ];
    const rows = compared.map((measure) =>
      rowOf({ ...measure, label: labelOf(measure, run.summary) }, selection.plan, other),
    );
    fill(figures, table(header, rows));
  }

  async function showOverlap() {
    const [ours, theirs] = [selection.plan, other];
    if (!run.hasDetails(ours.id)) return;
    const words = await differences(run, [ours.id, theirs.id]);
    if (ours === selection.plan && theirs === other) fill(overlap, words);
  }

  const labels = plans.map(
    (plan) => `${nameOf(plan)}: ${money(price.of(plan), run.summary)}, ${counted(plan.moves, "move")}`,
  );
  const choice = menu("Compare with", labels, other.id, (id) => selection.look({ other: plans[id] }));
  selection.follow(["choice", "view"], () => {
    const before = other;
    other = otherPlan();
    for (const select of choice.querySelectorAll("select")) select.selectedIndex = other.id;
    showFigures();
    if (other !== before) showOverlap();
  });
  const details = deferred(run, selection, overlap, showOverlap, () => {});
  return card({ id: "compare", title: "Two plans compared", tools: [choice] }, figures, details);
}
