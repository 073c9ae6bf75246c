import { signed } from "./part.js";
/** @import { Part } from "./part.js" */
/** @import { Details, Roster, Summary } from "./types.js" */

/**
 * @param {Part} part
 * @param {number} podCount
 * @param {Details} [base]
 */
function readSteps(part, podCount, base) {
  const follower = new Int32Array(podCount);
  const target = new Int32Array(podCount);
  base?.pods.forEach((pod, step) => {
    if (step > 0) follower[base.pods[step - 1]] = pod;
    target[pod] = base.targets[step];
  });
  let pod = 0;
  const pods = part.column().map((code) => (pod = code === 0 ? follower[pod] : pod + signed(code - 1)));
  let node = 0;
  const targets = part
    .column()
    .map((code, step) => (node = code === 0 ? target[pods[step]] : code === 1 ? node : code - 2));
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
    waveSizes: part.column(),
    ...readSteps(part, summary.pods, base),
    cleanup: part.series(),
    release: part.series(),
    leftPending: part.series(),
    leftOnFatalNodes: part.series(),
    underFloor: part.series(),
    podCounts: part.changes(base?.podCounts),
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
  const sources = details.pods.map((pod, step) => {
    const source = ends[pod];
    ends[pod] = details.targets[step];
    return source;
  });
  const waves = new Int32Array(sources.length);
  let start = 0;
  details.waveSizes.forEach((size, wave) => waves.fill(wave + 1, start, (start += size)));
  return { waves, sources, ends };
}
