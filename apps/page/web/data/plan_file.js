// The bytes that `stowage choose` writes: named_plan in cluster/run.cpp, laid out as json_text does.

import { follow, presentIn } from "./details.js";
/** @import { Run } from "./run.js" */
/** @import { Details, Exposure, Roster, Stranding } from "./types.js" */

const longestOneLineList = 4;

/** @param {string} text */
function literal(text) {
  if (text === "") return "null";
  const escape = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\u007f-\uffff]/g, escape);
}

/** @type {(items: string[], indent: string) => string} */
const lines = (items, indent) =>
  items.length === 0 ? "[]" : `[\n${indent}  ${items.join(`,\n${indent}  `)}\n${indent}]`;

/** @type {(items: string[], indent: string) => string} */
const names = (items, indent) =>
  items.length > longestOneLineList ? lines(items, indent) : `[${items.join(", ")}]`;

/** @type {(members: string[], indent: string) => string} */
const object = (members, indent) => `{${lines(members, indent).slice(1, -1)}}`;

/** @param {Stranding} stranding */
function strandingOf({ pods, lost, examples }) {
  const listed = names(examples.map(literal), "        ");
  return object([`"pods": ${pods}`, `"lost": ${literal(lost ?? "")}`, `"examples": ${listed}`], "      ");
}

/** @param {Exposure} exposure */
function exposureOf({ outages, node, zone }) {
  return object(
    [`"outages": ${outages}`, `"node": ${strandingOf(node)}`, `"zone": ${strandingOf(zone)}`],
    "    ",
  );
}

/**
 * @param {Details} details
 * @param {Roster} roster
 * @param {string[]} nodes As literals.
 * @param {Int32Array} sources
 */
function wavesOf(details, roster, nodes, sources) {
  const moves = Array.from(
    details.pods,
    (pod, step) =>
      `{"pod": ${literal(roster.names[pod])}, "from": ${nodes[sources[step]] ?? "null"}, ` +
      `"to": ${nodes[details.targets[step]]}, "uid": ${literal(roster.uid(pod))}, ` +
      `"workload": ${literal(roster.workloads[roster.workload[pod]])}` +
      (details.startsFirst[step] ? ', "start_first": true}' : "}"),
  );
  let start = 0;
  return Array.from(details.waveSizes, (size) => lines(moves.slice(start, (start += size)), "    "));
}

/**
 * @param {Details} details
 * @param {Roster} roster
 * @param {string[]} nodes As literals.
 * @param {Int32Array} ends
 */
function replicasOf(details, { workload, workloads, home, terminating }, nodes, ends) {
  /** @type {(pod: number, node: number) => number} */
  const keyOf = (pod, node) => workload[pod] * nodes.length + node;
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const pod of details.pods) {
    if (home[pod] >= 0 && workload[pod] > 0)
      counts.set(keyOf(pod, home[pod]), 0).set(keyOf(pod, ends[pod]), 0);
  }
  ends.forEach((node, pod) => {
    const count = node < 0 || terminating[pod] ? undefined : counts.get(keyOf(pod, node));
    if (count !== undefined) counts.set(keyOf(pod, node), count + 1);
  });
  return Array.from(
    Float64Array.from(counts.keys()).sort(),
    (key) =>
      `{"workload": ${literal(workloads[Math.floor(key / nodes.length)])}, ` +
      `"node": ${nodes[key % nodes.length]}, "count": ${counts.get(key)}}`,
  );
}

/**
 * @param {Run} run
 * @param {number} id
 */
export async function planFile(run, id) {
  const [details, roster, facts, frame] = await Promise.all([
    run.details(id),
    run.roster(),
    run.nodes(),
    run.frame(),
  ]);
  const nodes = facts.map(({ name }) => literal(name));
  const { sources, ends } = follow(details, roster);
  const released = new Set(details.release);
  const kept = presentIn(facts, details).flatMap((node) => (released.has(node) ? [] : [nodes[node]]));
  const podsIn = (/** @type {Int32Array} */ list) => Array.from(list, (pod) => literal(roster.names[pod]));
  const nodesIn = (/** @type {Int32Array} */ list) => Array.from(list, (node) => nodes[node]);
  const members = new Map([
    ['  "objectives"', details.objectives],
    ['  "cleanup"', names(podsIn(details.cleanup), "  ")],
    ['  "waves"', lines(wavesOf(details, roster, nodes, sources), "  ")],
    ['  "release"', names(nodesIn(details.release), "  ")],
    ['  "kept"', names(kept, "  ")],
    ['  "replicas"', lines(replicasOf(details, roster, nodes, ends), "  ")],
    ['    "left_pending"', names(podsIn(details.leftPending), "    ")],
    ['    "left_on_fatal_nodes"', names(podsIn(details.leftOnFatalNodes), "    ")],
    ['    "under_floor"', names(nodesIn(details.underFloor), "    ")],
    ['    "outages"', names(details.outages.map(literal), "    ")],
  ]);
  const { exposure } = run.summary.plans[id];
  if (exposure) members.set('    "exposure"', exposureOf(exposure));
  if (details.startsFirst.includes(1) || details.added.length > 0)
    members.set('  "format"', literal("stowage.plan/2"));
  // In the frame, each of those members takes one line, but for the exposure.
  return frame
    .replace(/^( +"\w+"): (?:(?<="exposure": )[^]*?^ {4}\}|.*),$/gm, (line, key) =>
      members.has(key) ? `${key}: ${members.get(key)},` : line,
    )
    .replace(/^(?= {2}"cleanup": )/m, () => details.provisionLines)
    .replace(/^(?= {4}"blockers": )/m, () => details.purchaseLines);
}
