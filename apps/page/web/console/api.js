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
 * @property {number | null} nodes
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
 * @property {{cluster: string}[]} placements
 */

/**
 * @typedef {object} PlanFile
 * @property {{pod: string, from: string | null, to: string, start_first?: boolean}[][]} waves
 * @property {string[]} cleanup
 * @property {string[]} release
 * @property {{node: string, instance_type: string}[]} [provision]
 * @property {{exposure?: unknown, outages?: string[]}} [notes] A plan of release 0.1 says nothing of outages.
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
 * @property {PlanFile} plan
 */

/**
 * @typedef {object} Round
 * @property {string} cluster
 * @property {string} time
 * @property {string} state
 * @property {string} reason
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
 * @property {string[]} warnings
 */

/** Calls the service that served the page. The token stays in memory, and travels only as a header. */
export class Api {
  #headers;

  /** @param {string} token Empty when the service needs none. */
  constructor(token) {
    this.#headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  }

  /**
   * Throws an Error with the service's own words when it refuses.
   * @param {string} path Relative to the page, which a proxy may have put under a prefix.
   */
  async call(path, method = "GET") {
    const response = await fetch(path, {
      method,
      headers: this.#headers,
      cache: "no-store",
      redirect: "error",
    });
    if (response.ok) return response.json();
    const refusal = await response.json().catch(() => ({}));
    throw new Error(refusal.error ?? `the service answered ${response.status}`);
  }

  /**
   * The first records after an id that are in any of the states.
   * @template {{id: number}} Item
   * @param {"jobs" | "plans"} kind
   * @param {{states: string[], after: number, limit: number}} query
   * @returns {Promise<Item[]>}
   */
  async list(kind, { states, after, limit }) {
    const replies = await Promise.all(
      states.map((state) => this.call(`v1/${kind}?state=${state}&after=${after}&limit=${limit}`)),
    );
    // A record that changed state between two requests is in both replies.
    const byId = new Map(replies.flatMap((reply) => reply[kind]).map((item) => [item.id, item]));
    return [...byId.values()].sort((a, b) => a.id - b.id).slice(0, limit);
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
