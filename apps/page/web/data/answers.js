// What `stowage explain --node` says, in the words of apps/reports/explanation.cpp. Change them together.

import { counted, kindOfNode, someOf } from "../ui/wording.js";
import { trafficOf } from "./details.js";
import { money, objectives } from "./measures.js";
import { ownTurn } from "./turns.js";
/** @import { Run } from "./run.js" */
/** @import { Objective, Summary, Trial } from "./types.js" */

/** @typedef {"released" | "cannot" | "not-worth-it" | "no-room-found" | "untried"} Verdict */
/** @typedef {Awaited<ReturnType<typeof answersFor>>} Answers */

/** @type {Objective[]} */
const sideEffects = ["occupancy", "health", "quality", "residual"];

/** @type {(variant: NonNullable<Trial["variant"]>, summary: Summary) => string} */
function effectsOf({ saving, moves, objectives: change }, summary) {
  const worse = sideEffects
    .filter((name) => objectives.some(({ key, sense }) => key === name && sense * change[name] > 1e-9))
    .map((name) => `${name} by ${Number(Math.abs(change[name]).toPrecision(3))}`);
  const cost = moves > 0 ? counted(moves, "more move") : "no more moves";
  return `saves ${money(saving, summary)} for ${cost}${worse.length > 0 ? `, and worsens ${worse.join(", ")}` : ""}`;
}

/**
 * All that is known of each node in one plan.
 * @param {Run} run
 * @param {number} id
 */
export async function answersFor(run, id) {
  const { summary } = run;
  const [nodes, holds, trials, roster, before, after] = await Promise.all([
    run.nodes(),
    run.holds(),
    run.trials(id),
    run.roster(),
    run.details(0),
    run.details(id),
  ]);
  await ownTurn();
  const released = new Set(after.release);
  const traffic = trafficOf(after, roster);

  /** @type {(node: number) => Verdict} */
  function verdictOf(node) {
    if (released.has(node)) return "released";
    if (holds[node].cause_count > 0) return "cannot";
    if (!trials[node]) return "untried";
    return trials[node].variant ? "not-worth-it" : "no-room-found";
  }

  /** @param {number} node */
  function headlineOf(node) {
    const { name, zone, pool, order } = nodes[node];
    const price = money(nodes[node].price, summary);
    const variant = trials[node]?.variant;
    const effects = variant ? effectsOf(variant, summary) : "";
    const unneeded = "No way was found to do without it.";
    if (order) {
      const fate = {
        released: "It releases it again at the end.",
        cannot: unneeded,
        "not-worth-it": `Doing without it ${effects}.`,
        "no-room-found": unneeded,
        untried: "",
      }[verdictOf(node)];
      return `Plan ${id} adds ${name}: ${kindOfNode(zone, order, pool)}. It costs ${price}. ${fate}`.trim();
    }
    return {
      released: `Plan ${id} releases ${name}, which saves ${price} and moves ${counted(traffic.left[node], "pod")} off it.`,
      cannot: `${name} cannot be released, by plan ${id} or any other under these settings. It costs ${price}.`,
      "not-worth-it": `${name} can be released, but plan ${id} does not find it worth it: doing so as well ${effects}.`,
      "no-room-found": `Nothing holds ${name}, but plan ${id} needs it: no way was found to release it as well. It costs ${price}.`,
      untried: `Nothing holds ${name}, but plan ${id} keeps it. It costs ${price}.`,
    }[verdictOf(node)];
  }

  /**
   * What follows the causes.
   * @param {number} node
   */
  function outlookOf(node) {
    const [verdict, trial, hold] = [verdictOf(node), trials[node], holds[node]];
    if (verdict === "released" || !hold.can_be_allowed) return [];
    if (verdict === "cannot" && trial) {
      return trial.variant
        ? [
            `With that allowed, releasing it as well was planned and verified. It ${effectsOf(trial.variant, summary)}.`,
          ]
        : ["With that allowed, no way was found to release it beside this plan's other releases."];
    }
    const count = nodes[node].order || verdict === "cannot" ? 0 : hold.released_by_count;
    return [
      ...(count > 0
        ? [`It is released by ${count === 1 ? "plan" : "plans"} ${someOf(hold.released_by, count)}.`]
        : []),
      ...(trial ? [] : ["Releasing it as well was not tried for this page. The command below tries it."]),
    ];
  }

  /** @param {number} node */
  const causesOf = (node) =>
    released.has(node) ? [] : [...holds[node].causes, ...(trials[node]?.causes ?? [])];

  return {
    id,
    nodes,
    before,
    after,
    traffic,
    verdictOf,
    causesOf,
    /** @param {number} node */
    explain: (node) => ({
      opening: [
        headlineOf(node),
        ...(traffic.arrived[node] > 0
          ? [`The plan brings ${counted(traffic.arrived[node], "pod")} to it.`]
          : []),
      ],
      causes: causesOf(node),
      unnamed: released.has(node) ? 0 : holds[node].cause_count - holds[node].causes.length,
      obstacles: trials[node]?.obstacles ?? [],
      closing: outlookOf(node),
    }),
  };
}
