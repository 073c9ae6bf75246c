import { choose, chooseSteadily, isWithinLimits } from "./choose.js";
import { measures, objectives } from "./measures.js";
/** @import { Objectives, PlanSummary, Summary } from "./types.js" */

/** @typedef {"choice" | "hover" | "brush" | "view"} Change */

/** What the operator has chosen, is pointing at and has brushed. Every view follows it. */
export class Selection {
  #summary;
  /** @type {Record<Change, (() => void)[]>} */
  #listeners = { choice: [], hover: [], brush: [], view: [] };
  /** @type {Map<string, [number, number]>} */
  #ranges = new Map();

  /** @type {Objectives} */
  weights;
  /** @type {string | null} The strategy whose weights these are. */
  strategy;
  /** Whether the strategy is steady, which takes no notice of the weights. */
  isSteady = false;
  /** @type {number | null} */
  maxMoves = null;
  /** Whether the plan is held by its id, and not by the weights. */
  byId = false;
  /** @type {PlanSummary} */
  plan;
  /** @type {PlanSummary | null} */
  hovered = null;
  /** Whether the limit on moves was raised to admit the picked plan. */
  wasLimitRaised = false;
  /** @type {PlanSummary | null} The plan to compare with, once the operator has named one. */
  other = null;
  /** The name of the node that is explained, or "". */
  node = "";

  /** @param {Summary} summary */
  constructor(summary) {
    this.#summary = summary;
    this.strategy = summary.default_strategy;
    const weightsOf = (/** @type {string} */ strategy) =>
      summary.strategies.find(({ name }) => name === strategy)?.weights;
    this.isSteady = !weightsOf(this.strategy);
    this.weights = /** @type {Objectives} */ (weightsOf(this.isSteady ? "balanced" : this.strategy));
    this.plan = this.#chosen();
  }

  /**
   * Calls `listener` now, and after each such change.
   * @param {Change[]} changes
   * @param {() => void} listener
   */
  follow(changes, listener) {
    for (const change of changes) this.#listeners[change].push(listener);
    listener();
  }

  /** The operator's limit on moves, or else the run's. */
  get moveLimit() {
    return this.maxMoves ?? this.#summary.limits.moves ?? Infinity;
  }

  get hasWeights() {
    return this.isSteady || objectives.some(({ key }) => this.weights[key] > 0);
  }

  /**
   * @param {Objectives | null} weights Null for steady.
   * @param {string | null} strategy
   */
  weigh(weights, strategy) {
    this.isSteady = weights === null;
    this.weights = weights ?? this.weights;
    this.strategy = strategy;
    this.#decide();
  }

  /** @param {number | null} maxMoves */
  limit(maxMoves) {
    this.maxMoves = maxMoves;
    this.#decide();
  }

  /** @param {PlanSummary} plan */
  pick(plan) {
    this.plan = plan;
    this.byId = true;
    if (plan.moves > this.moveLimit) {
      this.maxMoves = plan.moves;
      this.wasLimitRaised = true;
    }
    this.#tell("choice");
  }

  /** @param {Partial<Pick<Selection, "other" | "node">>} change */
  look(change) {
    Object.assign(this, change);
    this.#tell("view");
  }

  /** @param {PlanSummary | null} plan */
  hover(plan) {
    if (plan === this.hovered) return;
    this.hovered = plan;
    this.#tell("hover");
  }

  /**
   * @param {string} key A measure's.
   * @param {[number, number] | null} range
   */
  brush(key, range) {
    if (range) this.#ranges.set(key, range);
    else this.#ranges.delete(key);
    this.#tell("brush");
  }

  /** @param {string} key */
  rangeOf(key) {
    return this.#ranges.get(key);
  }

  get isBrushed() {
    return this.#ranges.size > 0;
  }

  /**
   * Whether a plan is within every brush and limit.
   * @param {PlanSummary} plan
   */
  admits(plan) {
    if (!isWithinLimits(this.#summary, plan, this.maxMoves)) return false;
    return measures.every(({ key, of }) => {
      const range = this.#ranges.get(key);
      return !range || (range[0] <= of(plan) && of(plan) <= range[1]);
    });
  }

  #chosen() {
    const summary = this.#summary;
    return summary.plans[
      this.isSteady ? chooseSteadily(summary, this.maxMoves) : choose(summary, this.weights, this.maxMoves)
    ];
  }

  #decide() {
    this.byId = !this.hasWeights;
    if (!this.byId) this.plan = this.#chosen();
    else if (this.plan.moves > this.moveLimit) this.plan = this.#summary.plans[0];
    this.wasLimitRaised = false;
    this.#tell("choice");
  }

  /** @param {Change} change */
  #tell(change) {
    for (const listener of this.#listeners[change]) listener();
  }
}
