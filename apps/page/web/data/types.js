// What apps/page/report.cpp writes, and what the page makes of it.

/** @typedef {"health" | "resource" | "residual" | "occupancy" | "utilization" | "loss" | "quality"} Objective */
/** @typedef {Record<Objective, number>} Objectives */

/**
 * @typedef {object} Stranding What the worst loss of one node, or of one zone, would do.
 * @property {number} pods Those that could not be placed again.
 * @property {string | null} lost
 * @property {string[]} examples
 */

/** @typedef {{outages: number, node: Stranding, zone: Stranding}} Exposure */

/**
 * @typedef {object} Purchase
 * @property {number} nodes
 * @property {number} overlap_hours
 * @property {number} overlap_cost
 * @property {number | null} payback_hours Null when the plan saves nothing.
 */

/**
 * @typedef {object} PlanSummary
 * @property {number} id 0 is "do nothing". The front follows from 1, cheapest first.
 * @property {number} price For a month, unless prices are relative. So are all prices but those in `objectives`.
 * @property {number} nodes At the end, new ones included.
 * @property {number} released Of today's nodes.
 * @property {Purchase | null} purchase Null when it adds no node.
 * @property {number} moves
 * @property {number} waves
 * @property {number} left_pending
 * @property {number} left_on_fatal_nodes
 * @property {Objectives} objectives
 * @property {number} start_first_moves
 * @property {number} hot_nodes Kept nodes whose peak is past a knee. A greedy method's result lacks it.
 * @property {Exposure | null} exposure Null in a run of release 0.1.
 */

/**
 * @typedef {object} Summary
 * @property {string} folder As commands should name the run.
 * @property {string} fingerprint
 * @property {string | null} time Of the snapshot.
 * @property {number} pods
 * @property {"finished" | "time_limit" | "interrupted"} stop
 * @property {number} evaluations
 * @property {boolean} relative_prices
 * @property {boolean} health_is_a_prior
 * @property {number | null} price_bound
 * @property {PlanSummary[]} plans By id.
 * @property {{name: string, result: PlanSummary}[]} baselines
 * @property {{workloads: number, ladder?: {repacked: number | null, with_new_nodes: number | null}} | null} what_if
 *   Set when the plans assume new sizes. The ladder has the cheapest prices at today's sizes.
 * @property {boolean} has_bill
 * @property {"none" | "node" | "zone"} survive
 * @property {string[]} excused Pods that --survive cannot protect.
 * @property {Objectives} resolution
 * @property {Objective[]} constant
 * @property {{name: string, weights: Objectives | null}[]} strategies Steady has no weights.
 * @property {string} default_strategy
 * @property {{objectives: string[], met: boolean[], moves: number | null}} limits The run's own. `met` is by
 *   plan, and about those on objectives.
 * @property {{costs: number[], move: number, hot_spot: number, margin: number, has_duties: boolean}} steady
 *   `costs` is by plan.
 * @property {{objective: Objective, correlation: number | null, rmse: number | null}[]} accuracy
 * @property {{evaluations: number, hypervolume: number}[]} history
 * @property {{name: string, forecast: boolean, knee: number | null}[]} resources Those whose load the page holds.
 * @property {number} periods
 * @property {number | null} period_seconds Null when the forecast is the user's own.
 */

/** @typedef {{summary: Summary, parts: Record<string, string>}} ReportData */

/**
 * @typedef {object} NodeFacts
 * @property {string} name
 * @property {string} zone
 * @property {string} pool
 * @property {number} price
 * @property {number} health
 * @property {"healthy" | "warning" | "fatal"} grade
 * @property {{type: string, spot: boolean, estimated: boolean}} [order] Set for a node that some plan adds.
 */

/**
 * @typedef {object} Roster
 * @property {string[]} names
 * @property {string[]} workloads Sorted, starting with "".
 * @property {string[]} owners By workload: the Deployment or Rollout above it, or "".
 * @property {(matches: (name: string) => boolean) => boolean[]} matching By workload, under either name.
 * @property {Int32Array} workload By pod.
 * @property {Int32Array} home By pod: its node in the snapshot, or -1.
 * @property {Int32Array} terminating By pod: 1 or 0.
 * @property {(pod: number) => string} uid
 */

/**
 * @typedef {object} Load Of one resource, at a plan's end.
 * @property {Int32Array} peaks By node, in percent of what it offers, or -1 when it offers none.
 * @property {Int32Array} mean By period, in thousandths, over the kept nodes.
 * @property {Int32Array} high The same for the node at the 95th percentile.
 * @property {Int32Array} busiest The same for the busiest node.
 */

/**
 * @typedef {object} Details Of one plan. Numbers are positions among the pods and nodes.
 * @property {string} objectives As the plan file spells them.
 * @property {string} provisionLines Of the plan file. Empty when it adds no node.
 * @property {string} purchaseLines The same.
 * @property {Int32Array} added The new nodes.
 * @property {Int32Array} addedIn The wave of each.
 * @property {Int32Array} waveSizes
 * @property {Int32Array} pods By step.
 * @property {Int32Array} targets By step.
 * @property {Int32Array} startsFirst By step: 1 or 0.
 * @property {string[]} outages The workloads that go down.
 * @property {Int32Array} cleanup
 * @property {Int32Array} release
 * @property {Int32Array} leftPending
 * @property {Int32Array} leftOnFatalNodes
 * @property {Int32Array} underFloor
 * @property {Int32Array} podCounts By node.
 * @property {Int32Array} hot By node: 1 or 0.
 * @property {Load[]} loads In the order of the summary's resources.
 */

/**
 * @typedef {object} BlockerGroup
 * @property {string[]} reasons
 * @property {string[]} nodes
 * @property {number} price
 * @property {string} remedy
 * @property {boolean} planned
 * @property {{freed: number, moves: number, saving: number} | null} variant
 */

/**
 * @typedef {object} Blockers
 * @property {number} plan The one from which remedies were planned.
 * @property {BlockerGroup[]} groups
 */

/** @typedef {{pod: string, reason: string, detail: string, remedy: string}} Cause */

/**
 * @typedef {object} Hold What is true of a node in every plan.
 * @property {Cause[]} causes Not all of many, but one at least for each reason.
 * @property {number} cause_count
 * @property {boolean} can_be_allowed Whether --allow would lift every cause.
 * @property {number[]} released_by The first few plans.
 * @property {number} released_by_count
 */

/**
 * @typedef {object} Trial Of releasing one more node than a plan does.
 * @property {Cause[]} causes Of its failure. None for a node that is held.
 * @property {{nodes: number, rule: string, reason: string}[]} obstacles For the pod of the first cause.
 * @property {{moves: number, saving: number, objectives: Objectives} | null} variant As a change to the plan.
 */

/** @typedef {{name: string, pods: number, used: number, unused: number, idle: number}} Share */

/**
 * @typedef {object} Costs
 * @property {{by: string, unmeasured: number, shares: Share[]} | null} bill
 * @property {{workload: string, pods: number, today: Record<string, number>, advised: Record<string, number>, saving: number}[]} gains
 *   Sizes are one pod's, in cores and GiB.
 */

export {};
