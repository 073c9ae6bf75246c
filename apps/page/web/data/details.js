import { signed } from "./part.js";
/** @import { Part } from "./part.js" */
/** @import { Details, NodeFacts, Roster, Summary } from "./types.js" */

/**
 * @param {Part} part
 * @param {number} podCount
 * @param {Details} [base]
 */
function readSteps(part, podCount, base) {
  const follower = new Int32Array(podCount);
  const target = new Int32Array(podCount);
  for (let step = 0; base && step < base.pods.length; step++) {
    if (step > 0) follower[base.pods[step - 1]] = base.pods[step];
    target[base.pods[step]] = base.targets[step];
  }
  const [pods, targets] = [part.column(), part.column()];
  for (let step = 0, pod = 0, node = 0; step < pods.length; step++) {
    pod = pods[step] === 0 ? follower[pod] : pod + signed(pods[step] - 1);
    if (targets[step] !== 1) node = targets[step] === 0 ? target[pod] : targets[step] - 2;
    pods[step] = pod;
    targets[step] = node;
  }
  return { pods, targets };
}

/**
 * The reverse of apps/page/plan_part.cpp, from after the number of its base.
 * @param {Part} part
 * @param {Summary} summary
 * @param {Details} [base]
 * @returns {Details}
 */
export function readDetails(part, summary, base) {
  return {
    objectives: part.text(),
    provisionLines: part.text(),
    purchaseLines: part.text(),
    added: part.series(),
    addedIn: part.series(),
    waveSizes: part.column(),
    ...readSteps(part, summary.pods, base),
    startsFirst: part.column(),
    outages: part.json(),
    cleanup: part.series(),
    release: part.series(),
    leftPending: part.series(),
    leftOnFatalNodes: part.series(),
    underFloor: part.series(),
    podCounts: part.changes(base?.podCounts),
    hot: part.changes(base?.hot),
    loads: summary.resources.map((_, i) => ({
      peaks: part.changes(base?.loads[i].peaks),
      mean: part.series(),
      high: part.series(),
      busiest: part.series(),
    })),
  };
}

/**
 * For each step its wave, from 1, and the node that the pod leaves, or -1. For each pod, where it ends.
 * @param {Details} details
 * @param {Roster} roster
 */
export function follow(details, roster) {
  const ends = roster.home.slice();
  const { pods, targets } = details;
  const sources = new Int32Array(pods.length);
  for (let step = 0; step < pods.length; step++) {
    sources[step] = ends[pods[step]];
    ends[pods[step]] = targets[step];
  }
  const waves = new Int32Array(sources.length);
  let start = 0;
  details.waveSizes.forEach((size, wave) => waves.fill(wave + 1, start, (start += size)));
  return { waves, sources, ends };
}

/**
 * The nodes that exist at some time of a plan: today's, and those that it adds.
 * @param {NodeFacts[]} nodes
 * @param {Details} details
 */
export function presentIn(nodes, details) {
  const added = new Set(details.added);
  return nodes.flatMap(({ order }, node) => (!order || added.has(node) ? [node] : []));
}

/**
 * By node, how many pods a plan takes away, brings, and clears.
 * @param {Details} details
 * @param {Roster} roster
 */
export function trafficOf(details, roster) {
  const [left, arrived, cleared] = [0, 1, 2].map(() => new Int32Array(details.podCounts.length));
  follow(details, roster).ends.forEach((end, pod) => {
    const home = roster.home[pod];
    if (end === home) return;
    if (home >= 0) left[home]++;
    arrived[end]++;
  });
  for (const pod of details.cleanup) cleared[roster.home[pod]]++;
  return { left, arrived, cleared };
}
