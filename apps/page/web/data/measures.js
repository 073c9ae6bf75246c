import { allOf, figure, figureBeside, percent, sumOfMoney, whole } from "../ui/wording.js";
/** @import { Exposure, Objective, PlanSummary, Summary } from "./types.js" */

/**
 * @typedef {object} Measure A figure that every plan has.
 * @property {string} key
 * @property {string} label
 * @property {string} meaning
 * @property {1 | -1} sense 1 when it is best low.
 * @property {(plan: PlanSummary) => number} of
 * @property {(value: number) => string} show
 */

/** @typedef {Measure & {key: Objective}} ObjectiveMeasure */

/** @type {(key: Objective, label: string, meaning: string, sense: 1 | -1, show: Measure["show"]) => ObjectiveMeasure} */
const objective = (key, label, meaning, sense, show) => ({
  key,
  label,
  meaning,
  sense,
  show,
  of: (plan) => plan.objectives[key],
});

/** @type {(key: Exclude<keyof PlanSummary, "objectives" | "exposure" | "purchase">, label: string, meaning: string) => Measure} */
const count = (key, label, meaning) => ({
  key,
  label,
  meaning,
  sense: 1,
  show: whole,
  of: (plan) => plan[key],
});

/** @type {ObjectiveMeasure} */
export const price = {
  ...objective("resource", "Price", "The price of the kept nodes", 1, figure),
  of: (plan) => plan.price,
};
const health = objective("health", "Risk", "The mean chance that a pod's node fails", -1, (value) =>
  percent(value, 2),
);

/** @type {Measure} Health, as the commands print it. */
export const risk = { ...health, sense: 1, of: (plan) => 1 - plan.objectives.health };
export const hotSpots = objective(
  "occupancy",
  "Hot spots",
  "How far nodes run past the knee, summed",
  1,
  figure,
);
export const hotNodes = count("hot_nodes", "Hot nodes", "Kept nodes whose peak load is past the knee");
export const utilization = objective("utilization", "Utilization", "Load over supply", -1, percent);
export const moves = count("moves", "Moves", "Evictions of running pods");
export const nodes = count("nodes", "Nodes", "The nodes at the end");

/** @type {Measure} */
export const newNodes = {
  ...count("nodes", "New nodes", "Those that the plan adds"),
  key: "new_nodes",
  of: (plan) => plan.purchase?.nodes ?? 0,
};

/** In the order of cluster/objectives.hpp, on which the rounding of sums depends. */
export const objectives = [
  health,
  price,
  objective(
    "residual",
    "Stuck pods",
    "Their rise or fall against the pods Terminating today, with evictions expected to stick",
    1,
    (value) => `${figure(value)}%`,
  ),
  hotSpots,
  utilization,
  objective("loss", "Loss", "What the moves cost", 1, figure),
  objective("quality", "Wishes", "The share of soft rules that are met", -1, percent),
];

/** @type {Measure[]} */
export const measures = [
  price,
  moves,
  nodes,
  risk,
  ...objectives.filter((each) => each !== price && each !== health),
];

export const otherCounts = [
  hotNodes,
  count("waves", "Waves", "Rounds of evictions"),
  count("left_pending", "Left Pending", "Pods that still have no node"),
  count("left_on_fatal_nodes", "Left on fatal nodes", "Movable pods that stay on a fatal node"),
];

/** @type {(key: string, label: string, meaning: string, of: (exposure: Exposure) => number) => Measure} */
const harm = (key, label, meaning, of) => ({
  key,
  label,
  meaning,
  sense: 1,
  show: whole,
  of: ({ exposure }) => (exposure ? of(exposure) : 0),
});

export const strandedByNode = harm(
  "node",
  "Stranded by a lost node",
  "Pods that the worst loss of one node would leave without a place",
  ({ node }) => node.pods,
);

export const outages = harm(
  "outages",
  "Workloads down",
  "Those left without a Ready pod for a while",
  (exposure) => exposure.outages,
);

/** A run of release 0.1 has none of these. */
export const harms = [
  outages,
  strandedByNode,
  harm("zone", "Stranded by a lost zone", "The same for one zone", ({ zone }) => zone.pods),
];

/**
 * Those in which the plans of the front differ.
 * @param {Summary} summary
 */
export function varyingMeasures(summary) {
  const front = summary.plans.slice(1);
  return measures.filter((measure) => new Set(front.map(measure.of)).size > 1);
}

/**
 * A measure's label, with the unit of a price.
 * @type {(measure: Measure, summary: Summary) => string}
 */
export const labelOf = (measure, summary) =>
  measure === price && !summary.relative_prices ? "Price a month" : measure.label;

/**
 * A price with no unit. The cells of a column share the decimals of its `largest`.
 * @type {(amount: number, summary: Summary, largest?: number) => string}
 */
export const sum = (amount, summary, largest = amount) =>
  (summary.relative_prices ? figureBeside : sumOfMoney)(amount, largest);

/**
 * "9,680 a month", or for a relative price the bare figure.
 * @type {(amount: number, summary: Summary) => string}
 */
export const money = (amount, summary) =>
  `${sum(amount, summary)}${summary.relative_prices ? "" : " a month"}`;

/** @param {Summary} summary */
export const addsNodes = (summary) => summary.plans.some((plan) => plan.purchase);

/**
 * "70% for cpu and memory". Empty when no resource has a knee.
 * @param {Summary} summary
 */
export function kneesOf({ resources }) {
  const knees = new Set(resources.flatMap(({ knee }) => knee ?? []));
  const names = (/** @type {number} */ knee) =>
    resources.filter((each) => each.knee === knee).map(({ name }) => name);
  return [...knees].map((knee) => `${percent(knee)} for ${allOf(names(knee))}`).join(", and ");
}
