import { follow } from "../data/details.js";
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
import { ownTurn } from "../data/turns.js";
import { fill, make } from "../ui/dom.js";
import { badge, card, menu, table } from "../ui/widgets.js";
import { counted, whole, withSign } from "../ui/wording.js";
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
    // From 50% to 60% is 10 points, and not 10% more.
    withSign(change, show).replace("%", " points"),
    sense * change < 0 ? badge("better", "good") : badge("worse", "bad"),
  ];
}

/** @type {(run: Run, ours: number, theirs: number) => Promise<HTMLElement>} */
async function overlapOf(run, ours, theirs) {
  if (!run.hasDetails(theirs)) return leftOut(run, theirs);
  const [a, b, roster] = await Promise.all([run.details(ours), run.details(theirs), run.roster()]);
  await ownTurn();
  const released = new Set(b.release);
  const both = a.release.filter((node) => released.has(node)).length;
  const [here, there] = [a, b].map((details) => follow(details, roster).ends);
  let apart = 0;
  for (let pod = 0; pod < here.length; pod++) if (here[pod] !== there[pod]) apart++;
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
  const usual = () => (selection.plan.id === 1 ? plans[0] : (plans[1] ?? plans[0]));
  let other = usual();
  let asked = false;
  const compared = [
    ...measures,
    ...(addsNodes(run.summary) ? [newNodes] : []),
    ...otherCounts,
    ...(run.today.exposure ? harms : []),
  ];
  const [figures, overlap] = [make("div"), make("div")];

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
    const words = await overlapOf(run, ours.id, theirs.id);
    if (ours === selection.plan && theirs === other) fill(overlap, words);
  }

  const labels = plans.map(
    (plan) => `${nameOf(plan)}: ${money(price.of(plan), run.summary)}, ${counted(plan.moves, "move")}`,
  );
  const choice = menu("Compare with", labels, other.id, (id) => {
    other = plans[id];
    asked = true;
    showFigures();
    showOverlap();
  });
  selection.follow(["choice"], () => {
    // Until the operator names the other plan, it steps aside so that no plan is set against itself.
    if (!asked) other = usual();
    for (const select of choice.querySelectorAll("select")) select.selectedIndex = other.id;
    showFigures();
  });
  const details = deferred(run, selection, overlap, showOverlap, () => {});
  return card({ id: "compare", title: "Two plans compared", tools: [choice] }, figures, details);
}
