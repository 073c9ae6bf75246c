import { fill, make } from "../ui/dom.js";
import { card, namesList, table } from "../ui/widgets.js";
import { counted, someOf, whole } from "../ui/wording.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Stranding } from "../data/types.js" */

/** @type {(kind: string, today: Stranding, worst: Stranding) => string[]} */
function rowOf(kind, today, { pods, lost, examples }) {
  const place = pods === 0 ? "" : lost || "Nodes of no known zone";
  return [kind, whole(today.pods), whole(pods), place, someOf(examples.slice(0, 3), pods)];
}

/**
 * What the loss of a node or of a zone would strand. A run of release 0.1 does not say, and gets no card.
 * @param {Run} run
 * @param {Selection} selection
 */
export function losses({ today, summary: { excused, survive } }, selection) {
  const now = today.exposure;
  if (!now) return null;
  const body = make("div");
  selection.follow(["choice"], () => {
    const { node, zone } = selection.plan.exposure ?? now;
    const rows = [rowOf("Node", now.node, node), rowOf("Zone", now.zone, zone)];
    fill(
      body,
      table(["Loss of one", "#Stranded today", "#After the plan", "The worst to lose", "Pods"], rows),
    );
  });
  const option = (/** @type {string} */ words) => make("code", "word", words);
  const asked =
    survive === "none"
      ? [
          "To make plans keep room for a loss, optimize with ",
          option("--survive node"),
          " or ",
          option("--profile production"),
        ]
      : ["These plans were made with ", option(`--survive ${survive}`)];
  const lead = make(
    "span",
    "",
    "A pod is stranded when no other kept node would take it under the rules. ",
    ...asked,
    ".",
  );
  const note = `--survive excuses ${counted(excused.length, "pod")} that could not be placed again today either.`;
  return card(
    { id: "losses", title: "If a node or a zone is lost", lead },
    body,
    excused.length > 0 && make("p", "note", note),
    namesList("Excused pods", excused),
  );
}
