import { commandLine, option } from "../data/commands.js";
import { make } from "../ui/dom.js";
import { copyable } from "../ui/widgets.js";
import { counted, someOf } from "../ui/wording.js";
/** @import { Details, NodeFacts, Roster, Summary } from "../data/types.js" */

const mostNamed = 3;

/**
 * What a search of the moves cannot show: the matching pods that have none, or that nothing has such a name.
 * @param {string} text In lower case.
 * @param {{summary: Summary, id: number, details: Details, roster: Roster, nodes: NodeFacts[]}} plan
 * @param {number} moves How many match, in all waves.
 * @returns {HTMLElement[]}
 */
export function staying(text, { summary, id, details, roster, nodes }, moves) {
  const has = (/** @type {string} */ name) => name.toLowerCase().includes(text);
  const say = (/** @type {string} */ words) => make("p", "note", words);
  const ofWorkload = roster.matching(has);
  const [moved, cleared] = [new Set(details.pods), new Set(details.cleanup)];
  const idle = d3
    .range(roster.names.length)
    .filter((pod) => !moved.has(pod) && (ofWorkload[roster.workload[pod]] || has(roster.names[pod])));
  if (idle.length === 0) {
    if (moves > 0) return [];
    const named = nodes.map(({ name }) => name).filter(has);
    return named.length > 0
      ? [say(`Plan ${id} moves no pod to or from ${someOf(named.slice(0, mostNamed), named.length)}.`)]
      : [say(`No pod, workload or node of this cluster has "${text}" in its name.`)];
  }
  const fateOf = (/** @type {number} */ pod) => (cleared.has(pod) ? 2 : Number(roster.home[pod] < 0));
  const fates = [
    ["stays where it is", "stay where they are"],
    ["stays Pending", "stay Pending"],
    ["is cleared", "are cleared"],
  ];
  const sentences = fates.flatMap(([one, many], fate) => {
    const pods = idle.filter((pod) => fateOf(pod) === fate);
    const names = pods.slice(0, mostNamed).map((pod) => roster.names[pod]);
    return pods.length > 0
      ? [
          `${counted(pods.length, "matching pod")} ${pods.length === 1 ? one : many}: ${someOf(names, pods.length)}.`,
        ]
      : [];
  });
  const why = commandLine("explain", summary, ["--id", `${id}`, ...option("--pod", roster.names[idle[0]])]);
  return [say(`In plan ${id}, ${sentences.join(" ")} This says why:`), copyable(make("code", "", why))];
}
