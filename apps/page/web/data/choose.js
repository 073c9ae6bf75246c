// optimizer/choose.cpp, operation for operation, so that both round alike. Change the two together.

import { objectives } from "./measures.js";
/** @import { Objectives, Summary } from "./types.js" */

const augmentation = 0.01;
const rounding = 1e-12;

/**
 * For each objective, how far each plan of the front falls short of the ideal.
 * @param {Summary} summary
 */
function shortfallsOf(summary) {
  return objectives.map(({ key, sense }) => {
    const costs = summary.plans.slice(1).map((plan) => sense * plan.objectives[key]);
    const ideal = Math.min(...costs);
    const scale = Math.max(Math.max(...costs) - ideal, summary.resolution[key]);
    return costs.map((cost) => (cost - ideal > rounding * Math.abs(ideal) ? (cost - ideal) / scale : 0));
  });
}

/**
 * The id of the plan that `stowage choose` picks. One weight at least must be above 0.
 * @param {Summary} summary
 * @param {Objectives} weights
 * @param {number | null} maxMoves
 */
export function choose(summary, weights, maxMoves) {
  const front = summary.plans.slice(1);
  const shortfalls = shortfallsOf(summary);
  const distances = front.map((plan, i) => {
    if (maxMoves !== null && plan.moves > maxMoves) return Infinity;
    const terms = objectives.map(({ key }, k) => weights[key] * shortfalls[k][i]);
    return Math.max(0, ...terms) + augmentation * terms.reduce((sum, term) => sum + term, 0);
  });
  const least = Math.min(...distances);
  if (least === Infinity) return 0;
  return front
    .filter((_, i) => distances[i] <= least * (1 + 1e3 * rounding))
    .reduce((chosen, plan) => (plan.moves < chosen.moves ? plan : chosen)).id;
}
