// What the console reads of the service's API, which docs/openapi.yaml defines.

/** @typedef {Record<string, number>} Amounts */

/**
 * @typedef {object} Cluster
 * @property {string} name
 * @property {boolean} stale
 * @property {number | null} age Of its last report, in seconds.
 * @property {string | null} unavailable
 * @property {number} unfinished
 * @property {"healthy" | "warning" | "fatal" | null} grade Null until it has reported.
 * @property {string[]} causes Of its grade.
 * @property {number | null} nodes
 * @property {number | null} health
 * @property {number | null} room
 * @property {number | null} load
 * @property {Amounts} free
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Queue
 * @property {string} queue
 * @property {boolean} accessible
 * @property {boolean} stopped
 * @property {number} guarantee_share
 * @property {number} maximum_share
 * @property {Amounts} used
 * @property {Amounts} borrowed
 */

/** @typedef {{partition: string | null, queues: Queue[]}} Partition */

/**
 * @typedef {object} Job
 * @property {number} id
 * @property {string} name
 * @property {string} state
 * @property {number} replicas
 * @property {string} submitted
 * @property {string[]} reasons
 * @property {number} attempts
 * @property {string | null} submission
 * @property {number | null} exit_code
 * @property {{cluster: string, state: string, replicas: number, nodes: string[]}[]} placements
 */

/**
 * @typedef {object} JobRequest
 * @property {string} kind
 * @property {string | null} namespace
 * @property {string | null} image
 * @property {Amounts} requests
 * @property {number} priority
 * @property {string | null} queue
 * @property {string[]} clusters
 * @property {string[]} regions
 */

/**
 * @typedef {object} PlanFile
 * @property {{pod: string, from: string | null, to: string, start_first?: boolean}[][]} waves
 * @property {string[]} cleanup
 * @property {string[]} release
 * @property {{node: string, instance_type: string}[]} [provision]
 * @property {{outages?: string[], exposure?: import("../data/types.js").Exposure}} [notes]
 */

/**
 * @typedef {object} Proposal
 * @property {number} id
 * @property {string} cluster
 * @property {string} kind
 * @property {string} state
 * @property {number} moves
 * @property {string} created
 * @property {string} expires
 * @property {string | null} reason
 * @property {string | null} why
 * @property {string[]} undone
 * @property {number} revision
 * @property {string | null} changed
 * @property {string | null} started
 */

/**
 * @typedef {object} Round
 * @property {string} cluster
 * @property {string} time
 * @property {string} state
 * @property {string} reason
 * @property {number | null} plan
 * @property {number} price
 * @property {boolean} relative_prices
 * @property {number | null} promised
 * @property {number | null} seen
 * @property {number | null} moved
 */

/**
 * @typedef {object} Loop
 * @property {string} cluster
 * @property {boolean} paused
 * @property {string | null} stopped
 * @property {number} moves_in_a_day
 * @property {Round | null} round Its latest.
 * @property {string[]} warnings
 */

/** The service's own words for why it did not do as it was asked. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Calls the service that served the page. The token stays in memory, and travels only as a header. */
export class Api {
  #headers;
  isOperator = false;

  /** @param {string} token Empty when the service needs none. */
  constructor(token) {
    this.#headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    this.hasToken = token !== "";
  }

  /**
   * Throws a Refusal, or another Error when no answer comes.
   * @param {string} path Relative to the page, which a proxy may have put under a prefix.
   */
  async call(path, { method = "GET", seconds = 20 } = {}) {
    const signal = AbortSignal.timeout(1000 * seconds);
    const request = { method, headers: this.#headers, signal };
    const response = await fetch(path, { ...request, cache: "no-store", redirect: "error" }).catch(() => {
      throw new Error(
        signal.aborted ? `the service gave no answer in ${seconds} s` : "the service cannot be reached",
      );
    });
    if (response.ok) return response.json();
    const refusal = await response.json().catch(() => ({}));
    throw new Refusal(response.status, refusal.error ?? `the service answered ${response.status}`);
  }

  /** @param {number} [seconds] How long to wait. */
  async learnRole(seconds) {
    this.isOperator = (await this.call("v1/session", { seconds })).role === "operator";
  }

  /**
   * The latest records that are in any of the states, or in any at all when none is given.
   * @param {"jobs" | "plans"} kind
   * @param {string[]} states
   * @param {Record<string, string>} query
   */
  async latest(kind, states, query) {
    const parameters = new URLSearchParams(query);
    for (const state of states) parameters.append("state", state);
    return (await this.call(`v1/latest/${kind}?${parameters}`))[kind];
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof Refusal ? error.status : 0);
