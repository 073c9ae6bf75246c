import { readDetails } from "./details.js";
import { Part } from "./part.js";
import { readRoster } from "./roster.js";
import { ownTurn } from "./turns.js";
/** @import { Blockers, Costs, Details, Hold, NodeFacts, ReportData, Roster, Trial } from "./types.js" */

const mostRemembered = 24;

/** A run, whose large parts are unpacked when they are first asked for. */
export class Run {
  #parts;
  /** @type {Map<string, Promise<unknown>>} The least recently used first. */
  #unpacked = new Map();

  /** @param {ReportData} data */
  constructor(data) {
    this.summary = data.summary;
    this.today = data.summary.plans[0];
    this.front = data.summary.plans.slice(1);
    this.#parts = data.parts;
  }

  /** @returns {Promise<NodeFacts[]>} */
  nodes() {
    return this.#read("nodes", (part) => part.json());
  }

  /** @returns {Promise<Roster>} */
  roster() {
    return this.#read("roster", readRoster);
  }

  /** @returns {Promise<Blockers>} */
  blockers() {
    return this.#read("blockers", (part) => part.json());
  }

  /** @returns {Promise<Hold[]>} By node. */
  holds() {
    return this.#read("holds", (part) => part.json());
  }

  /**
   * @param {number} id
   * @returns {Promise<Record<number, Trial | undefined>>} By node.
   */
  async trials(id) {
    return `trials-${id}` in this.#parts ? this.#read(`trials-${id}`, (part) => part.json()) : {};
  }

  /** @returns {Promise<Costs>} */
  costs() {
    return this.#read("costs", (part) => part.json());
  }

  /** The text of a plan file that has only what all plans share. */
  frame() {
    return this.#read("frame", (part) => part.text());
  }

  /** @param {number} id */
  hasDetails(id) {
    return `plan-${id}` in this.#parts;
  }

  /**
   * @param {number} id
   * @returns {Promise<Details>}
   */
  details(id) {
    return this.#read(`plan-${id}`, async (part) => {
      const baseId = part.number() - 1;
      const base = baseId < 0 ? undefined : await this.details(baseId);
      // Otherwise a whole chain of plans would be read in the task that finishes its first.
      await ownTurn();
      return readDetails(part, this.summary, base);
    });
  }

  /**
   * @template T
   * @param {string} name
   * @param {(part: Part) => T | Promise<T>} read
   */
  #read(name, read) {
    const result = this.#unpacked.get(name) ?? Part.unpack(this.#parts[name]).then(read);
    this.#unpacked.delete(name);
    this.#unpacked.set(name, result);
    if (this.#unpacked.size > mostRemembered) this.#unpacked.delete([...this.#unpacked.keys()][0]);
    return /** @type {Promise<T>} */ (result);
  }
}
