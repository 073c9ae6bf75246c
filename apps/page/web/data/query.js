// A selection as the query of an address, in the words of `stowage choose`: strategy=cheapest&max-moves=40.

import { measures, objectives } from "./measures.js";
/** @import { Selection } from "./selection.js" */
/** @import { Objectives, Summary } from "./types.js" */

export const largestLimit = 2 ** 31 - 1;
export const queryKeys = ["strategy", "weights", "max-moves", "plan", "ranges", "compare", "node"];

/**
 * A key is empty where it has its default.
 * @param {Selection} selection
 * @param {Summary} summary
 * @returns {Record<string, string>}
 */
export function queryOf(selection, summary) {
  const { strategy, weights, maxMoves, byId, plan, other, node } = selection;
  const terms = objectives.filter(({ key }) => weights[key] > 0).map(({ key }) => `${key}:${weights[key]}`);
  const ranges = measures.flatMap(({ key }) => {
    const range = selection.rangeOf(key);
    return range ? [[key, ...range].join(":")] : [];
  });
  return {
    strategy: strategy === summary.default_strategy ? "" : (strategy ?? ""),
    weights: strategy === null ? terms.join(",") || "resource:0" : "",
    "max-moves": `${maxMoves ?? ""}`,
    plan: byId ? `${plan.id}` : "",
    ranges: ranges.join(","),
    compare: `${other?.id ?? ""}`,
    node,
  };
}

/**
 * "a:1:2,b:3:4" as numbers by key. Undefined unless each term has one of `keys` and `count` numbers.
 * @type {(text: string, keys: string[], count: number) => Map<string, number[]> | undefined}
 */
function termsIn(text, keys, count) {
  const terms = text.split(",").map((term) => term.split(":"));
  const isNumber = (/** @type {string} */ word) => word.trim() !== "" && Number.isFinite(Number(word));
  if (!terms.every(([key, ...rest]) => keys.includes(key) && rest.length === count && rest.every(isNumber)))
    return undefined;
  return new Map(terms.map(([key, ...rest]) => [key, rest.map(Number)]));
}

/** @param {string} text */
function weightsIn(text) {
  const keys = objectives.map(({ key }) => key);
  const terms = termsIn(text, keys, 1);
  if (!terms || [...terms.values()].some(([weight]) => weight < 0 || weight > 1e100)) return undefined;
  return /** @type {Objectives} */ (Object.fromEntries(keys.map((key) => [key, terms.get(key)?.[0] ?? 0])));
}

/** @param {string} text */
const countIn = (text) => (/^\d+$/.test(text) && Number(text) <= largestLimit ? Number(text) : undefined);

/**
 * Makes the selection that a query describes, and returns what it had to pass over.
 * @param {URLSearchParams} query
 * @param {Selection} selection
 * @param {Summary} summary
 */
export function restore(query, selection, { plans, strategies, default_strategy: usual }) {
  /** @type {string[]} */
  const faults = [];
  /** @type {<T>(key: string, parse: (text: string) => T | undefined, expected: string) => T | undefined} */
  const read = (key, parse, expected) => {
    const text = query.get(key);
    const value = text ? parse(text) : undefined;
    if (text && value === undefined) faults.push(`${key}=${text} was passed over: ${expected}.`);
    return value;
  };
  const planOf = (/** @type {string} */ key) =>
    read(key, (text) => plans[countIn(text) ?? -1], `this run has plans 0 to ${plans.length - 1}`);
  const named = (/** @type {string} */ text) => strategies.find(({ name }) => name === text);

  const strategy = read("strategy", named, "this run has no such strategy") ?? named(usual) ?? strategies[0];
  const weights = read("weights", weightsIn, "weights are written as resource:2,loss:0.5");
  selection.weigh(weights ?? strategy.weights, weights ? null : strategy.name);
  selection.limit(read("max-moves", countIn, "it must be a whole number") ?? null);
  const plan = planOf("plan");
  if (plan) selection.pick(plan);
  const keys = measures.map(({ key }) => key);
  const ranges = read("ranges", (text) => termsIn(text, keys, 2), "ranges are written as moves:0:40");
  for (const key of keys)
    selection.brush(key, /** @type {[number, number] | undefined} */ (ranges?.get(key)) ?? null);
  selection.look({ other: planOf("compare") ?? null, node: query.get("node") ?? "" });
  return faults;
}
