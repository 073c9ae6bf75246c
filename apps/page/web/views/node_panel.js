import { commandLine, option } from "../data/commands.js";
import { money } from "../data/measures.js";
import { make } from "../ui/dom.js";
import { copyable, table } from "../ui/widgets.js";
import { counted, kindOfNode, percent, whole } from "../ui/wording.js";
import { stepOf } from "./blockers.js";
/** @import { Answers } from "../data/answers.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Summary } from "../data/types.js" */

/**
 * What makes up the change in a kept node's pods, as in " (13 leave, but 13 are expected to stick Terminating)".
 * @type {(answers: Answers, node: number) => string}
 */
function turnoverOf({ before, after, traffic }, node) {
  const [left, arrived, cleared] = [traffic.left[node], traffic.arrived[node], traffic.cleared[node]];
  const stuck = after.podCounts[node] - (before.podCounts[node] + arrived - left - cleared);
  /** @type {(count: number, one: string, many: string) => string[]} */
  const part = (count, one, many) => (count > 0 ? [`${whole(count)} ${count === 1 ? one : many}`] : []);
  const parts = [
    ...part(arrived, "arrives", "arrive"),
    ...part(cleared, "is cleared", "are cleared"),
    ...part(left, "leaves", "leave"),
    ...part(
      stuck,
      "of those is expected to stick Terminating, and keep its room",
      "of those are expected to stick Terminating, and keep their room",
    ),
  ];
  return parts.length > 0 ? ` (${parts.join("; ")})` : "";
}

/** @type {(summary: Summary, answers: Answers, node: number) => string[][]} */
export function factsOf(summary, answers, node) {
  const { nodes, before, after } = answers;
  const { grade, health, price, zone, order } = nodes[node];
  const released = answers.verdictOf(node) === "released";
  /** @type {(from: string, to: string) => string} */
  const change = (from, to) => `${order ? "" : `${from} → `}${released ? "released" : to}`;
  const loads = summary.resources
    .map(({ name }, i) => ({ name, from: before.loads[i].peaks[node], to: after.loads[i].peaks[node] }))
    .filter(({ from }) => from >= 0);
  const pods = whole(after.podCounts[node]) + (order ? "" : turnoverOf(answers, node));
  return [
    order ? ["New", kindOfNode(zone, order)] : ["Health", `${grade}, ${percent(health)}`],
    ["Price", money(price, summary)],
    ["Pods", change(whole(before.podCounts[node]), pods)],
    ...loads.map(({ name, from, to }) => [name, change(`${from}%`, `${to}%`)]),
  ];
}

/**
 * A node's figures, and why the plan keeps or releases it.
 * @type {(summary: Summary, answers: Answers, node: number) => Child[]}
 */
export function nodePanel(summary, answers, node) {
  const { name } = answers.nodes[node];
  const facts = factsOf(summary, answers, node).map(([label, value]) =>
    make("span", "", `${label}: ${value}`),
  );
  const { opening, causes, unnamed, obstacles, closing } = answers.explain(node);
  const causeRows = causes.map(({ pod, reason, detail, remedy }) => [
    pod || "(the node)",
    detail ? `${reason}: ${detail}` : reason,
    stepOf(remedy),
  ]);
  const obstacleRows = obstacles.map(({ nodes, rule, reason }) => [whole(nodes), rule, reason]);
  const said = (/** @type {string} */ sentence) => make("p", "said", sentence);
  const command = commandLine("explain", summary, ["--id", `${answers.id}`, ...option("--node", name)]);
  return [
    make("p", "facts", make("b", "", name), ...facts),
    ...opening.map(said),
    causes.length > 0 && table(["Pod", "Reason", "Smallest change"], causeRows),
    unnamed > 0 &&
      make(
        "p",
        "note",
        `The command below, with --json, lists ${counted(unnamed, "more cause")} of these kinds.`,
      ),
    obstacles.length > 0 && said(`What keeps ${causes[0].pod} off each node:`),
    obstacles.length > 0 && table(["#Nodes", "Rule", "Reason"], obstacleRows),
    ...closing.map(said),
    copyable(make("code", "", command)),
  ];
}
