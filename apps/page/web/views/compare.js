import { follow } from "../data/details.js";
import { measures, otherCounts, price } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { badge, card, menu, table } from "../ui/widgets.js";
import { counted, figure, whole, withSign } from "../ui/wording.js";
import { deferred, leftOut } from "./deferred.js";
/** @import { Measure } from "../data/measures.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary } from "../data/types.js" */

const nameOf = (/** @type {PlanSummary} */ plan) => (plan.id === 0 ? "Today" : `Plan ${plan.id}`);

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
    withSign(change, show),
    sense * change < 0 ? badge("better", "good") : badge("worse", "bad"),
  ];
}

/** @type {(run: Run, ours: number, theirs: number) => Promise<HTMLElement>} */
async function overlapOf(run, ours, theirs) {
  if (!run.hasDetails(theirs)) return leftOut(run, theirs);
  const [a, b, roster] = await Promise.all([run.details(ours), run.details(theirs), run.roster()]);
  const released = new Set(b.release);
  const both = a.release.filter((node) => released.has(node)).length;
  const [here, there] = [a, b].map((details) => follow(details, roster).ends);
  const apart = here.filter((node, pod) => node !== there[pod]).length;
  const text =
    `Both release ${counted(both, "node")}. Plan ${ours} alone releases ${whole(a.release.length - both)}, and plan ` +
    `${theirs} alone ${whole(b.release.length - both)}. They differ in where they leave ${counted(apart, "pod")}.`;
  return make("p", "note", text);
}

/**
 * The selected plan beside another.
 * @param {Run} run
 * @param {Selection} selection
 */
export function compare(run, selection) {
  const { plans } = run.summary;
  let other = selection.plan.id > 1 ? plans[1] : plans[0];
  const [figures, overlap] = [make("div"), make("div")];

  function showFigures() {
    const header = [
      "Measure",
      `#${nameOf(selection.plan)}`,
      `#${nameOf(other)}`,
      "#Difference",
      "Selected is",
    ];
    const rows = [...measures, ...otherCounts].map((measure) => rowOf(measure, selection.plan, other));
    fill(figures, table(header, rows));
  }

  async function showOverlap() {
    const [ours, theirs] = [selection.plan, other];
    if (!run.hasDetails(ours.id)) return;
    const words = await overlapOf(run, ours.id, theirs.id);
    if (ours === selection.plan && theirs === other) fill(overlap, words);
  }

  selection.follow(["choice"], showFigures);
  const labels = plans.map(
    (plan) => `${nameOf(plan)}: ${figure(price.of(plan))}, ${counted(plan.moves, "move")}`,
  );
  const choice = menu("Compare with", labels, other.id, (id) => {
    other = plans[id];
    showFigures();
    showOverlap();
  });
  const details = deferred(run, selection, overlap, showOverlap, () => {});
  return card({ id: "compare", title: "Two plans compared", tools: [choice] }, figures, details);
}
