// optimizer/choose.cpp and steady.cpp, operation for operation, so that both round alike. Change them together.

import { objectives } from "./measures.js";
/** @import { Objectives, PlanSummary, Summary } from "./types.js" */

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
 * Whether a plan is within the run's limits. `maxMoves` replaces its limit on moves.
 * @param {Summary} summary
 * @param {PlanSummary} plan
 * @param {number | null} maxMoves
 */
export function isWithinLimits({ limits }, plan, maxMoves) {
  return limits.met[plan.id] && plan.moves <= (maxMoves ?? limits.moves ?? Infinity);
}

/**
 * The id of the plan that `stowage choose --strategy steady` picks.
 * @param {Summary} summary
 * @param {number | null} maxMoves
 */
export function chooseSteadily(summary, maxMoves) {
  const { costs, margin, has_duties: hasDuties } = summary.steady;
  const within = summary.plans
    .slice(hasDuties ? 1 : 0)
    .filter((plan) => isWithinLimits(summary, plan, maxMoves));
  if (within.length === 0) return 0;
  const [gentle] = [...within].sort((a, b) => a.moves - b.moves || costs[a.id] - costs[b.id]);
  const [best] = [...within].sort((a, b) => costs[a.id] - costs[b.id] || a.moves - b.moves);
  return costs[gentle.id] - costs[best.id] > margin * gentle.objectives.resource ? best.id : gentle.id;
}

/**
 * The id of the plan that `stowage choose --weights` picks. One weight at least must be above 0.
 * @param {Summary} summary
 * @param {Objectives} weights
 * @param {number | null} maxMoves
 */
export function choose(summary, weights, maxMoves) {
  const front = summary.plans.slice(1);
  const shortfalls = shortfallsOf(summary);
  const distances = front.map((plan, i) => {
    if (!isWithinLimits(summary, plan, maxMoves)) return Infinity;
    const terms = objectives.map(({ key }, k) => weights[key] * shortfalls[k][i]);
    return Math.max(0, ...terms) + augmentation * terms.reduce((sum, term) => sum + term, 0);
  });
  const least = Math.min(...distances);
  if (least === Infinity) return 0;
  return front
    .filter((_, i) => distances[i] <= least * (1 + 1e3 * rounding))
    .reduce((chosen, plan) => (plan.moves < chosen.moves ? plan : chosen)).id;
}

/**
 * By plan, the strategies that choose it within the run's own limits.
 * @param {Summary} summary
 */
export function strategiesByPlan(summary) {
  const chosen = summary.strategies.map(({ weights }) =>
    weights ? choose(summary, weights, null) : chooseSteadily(summary, null),
  );
  return summary.plans.map(({ id }) =>
    summary.strategies.filter((_, i) => chosen[i] === id).map(({ name }) => name),
  );
}
