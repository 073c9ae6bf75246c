import { commandLine } from "../data/commands.js";
import { money } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { badge, card, copyable } from "../ui/widgets.js";
import { counted, whole } from "../ui/wording.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { BlockerGroup, Blockers, Summary } from "../data/types.js" */

/** @type {(group: BlockerGroup, summary: Summary) => (string | Node)[]} */
function effectOf({ variant, planned, remedy, price }, summary) {
  if (variant) {
    const moves = `${counted(Math.abs(variant.moves), "move")} ${variant.moves < 0 ? "fewer" : "more"}`;
    const saving = money(variant.saving, summary);
    return [
      badge("Planned", "good"),
      ` Frees ${counted(variant.freed, "node")} and saves ${saving}, for ${moves}`,
    ];
  }
  if (planned) return [badge("Planned", "plain"), " Freed none, as the kept nodes lack room"];
  return remedy ? [badge("Upper limit", "warn"), ` Saves at most ${money(price, summary)}`] : [];
}

/** @param {string} step Of a remedy. */
export const stepOf = (step) =>
  make("div", "", step.startsWith("--") ? make("code", "", step) : step || "None");

/** @type {(blockers: Blockers, summary: Summary) => HTMLElement[]} */
function tablesOf({ groups, plan }, summary) {
  const ranked = pagedTable(
    ["Nodes stay only for", "#Nodes", "#Price held", "Smallest change", "Effect"],
    8,
    "",
  );
  ranked.show(groups.length, (i) => [
    make("b", "", groups[i].reasons.join(", ")),
    whole(groups[i].nodes.length),
    money(groups[i].price, summary),
    make("span", "", ...groups[i].remedy.split("; ").map(stepOf)),
    make("span", "", ...effectOf(groups[i], summary)),
  ]);
  const note = [
    "The price held is an upper limit on what a change could save.",
    groups.some(({ planned }) => planned) &&
      `A planned effect was found by a short search from plan ${plan}, and verified.`,
    "This ranks the blockers for the selected plan:",
  ]
    .filter(Boolean)
    .join(" ");
  return [ranked.element, make("p", "note", note)];
}

/**
 * What keeps the nodes that no plan can release.
 * @param {Run} run
 * @param {Selection} selection
 */
export function blockers(run, selection) {
  const [lead, command] = [make("span"), make("code")];
  const body = make("div", { "aria-busy": "true" });
  selection.follow(["choice"], () => {
    command.textContent = commandLine("explain", run.summary, ["--id", `${selection.plan.id}`]);
  });
  run.blockers().then((found) => {
    const held = d3.sum(found.groups, (group) => group.nodes.length);
    const price = money(
      d3.sum(found.groups, (group) => group.price),
      run.summary,
    );
    lead.textContent =
      held > 0
        ? `${counted(held, "node")}, priced at ${price} in all, cannot be released by any plan. "Node by node", above, names the pods.`
        : "No node is held in place.";
    if (held > 0) fill(body, ...tablesOf(found, run.summary), copyable(command));
    body.ariaBusy = "false";
  });
  return card({ id: "blockers", title: "What blocks further savings", lead }, body);
}
