import { answersFor } from "../data/answers.js";
import { presentIn } from "../data/details.js";
import { sum } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { badge, button, card } from "../ui/widgets.js";
import { deferred } from "./deferred.js";
import { heatMap } from "./heat_map.js";
import { nodePanel } from "./node_panel.js";
/** @import { Answers, Verdict } from "../data/answers.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Summary } from "../data/types.js" */

/** @type {Record<Verdict, Parameters<typeof badge>>} */
const fates = {
  released: ["Released", "good"],
  cannot: ["Cannot be released", "bad"],
  "not-worth-it": ["Not worth it", "plain"],
  "no-room-found": ["No room found", "warn"],
  untried: ["Kept", "plain"],
};

/** @type {(answers: Answers, node: number) => string} */
const reasonsOf = (answers, node) =>
  [...new Set(answers.causesOf(node).map(({ reason }) => reason))].sort().join(", ");

/**
 * Every node of a plan, the dearest first, to be searched by name, fate or reason.
 * @param {Summary} summary
 * @param {(node: number) => void} onPick
 */
function nodeList(summary, onPick) {
  const search = make("input", {
    type: "search",
    placeholder: "Name, fate or reason",
    "aria-label": "Find a node",
  });
  const header = ["Node", summary.relative_prices ? "#Price" : "#A month", "In this plan", "Reasons"];
  const pages = pagedTable(header, 8, "No node of this plan matches.");
  /** @type {() => number[]} */
  let filter = () => [];
  search.addEventListener("input", () => {
    const found = filter();
    if (found.length !== 1) return;
    onPick(found[0]);
    // The explanation comes up from the foot of the window, and must not cover what is being typed.
    search.scrollIntoView({ block: "nearest" });
  });
  return {
    search,
    element: pages.element,
    /** @param {Answers} answers */
    show(answers) {
      const { nodes, verdictOf } = answers;
      const all = presentIn(nodes, answers.after).sort((a, b) => nodes[b].price - nodes[a].price);
      /** @type {(node: number) => Parameters<typeof badge>} */
      const fateOf = (node) => (nodes[node].order ? ["Added", "plain"] : fates[verdictOf(node)]);
      filter = () => {
        const text = search.value.trim().toLowerCase();
        const has = (/** @type {string} */ words) => words.toLowerCase().includes(text);
        const exact = all.filter((node) => nodes[node].name.toLowerCase() === text);
        const found = all.filter(
          (node) =>
            has(nodes[node].name) ||
            fateOf(node)[0].toLowerCase().startsWith(text) ||
            has(reasonsOf(answers, node)),
        );
        pages.show(found.length, (i) => [
          button(nodes[found[i]].name, () => onPick(found[i]), "link"),
          sum(nodes[found[i]].price, summary, nodes[all[0]].price),
          badge(...fateOf(found[i])),
          reasonsOf(answers, found[i]),
        ]);
        return exact.length > 0 ? exact : found;
      };
      filter();
    },
  };
}

/**
 * The nodes as a map and as a list, and below those the explanation of one.
 * @param {Run} run
 * @param {Selection} selection
 */
export function nodes(run, selection) {
  const { summary } = run;
  /** @type {Answers | undefined} */
  let shown;
  const pick = (/** @type {number} */ node) => selection.look({ node: shown?.nodes[node].name ?? "" });
  const panel = make("div", { class: "node-panel", role: "status" });
  const map = heatMap(summary, pick);
  const list = nodeList(summary, pick);

  function explain() {
    if (!shown) return;
    const { nodes: all, after, id } = shown;
    const node = presentIn(all, after).find((each) => all[each].name === selection.node) ?? -1;
    map.outline(node);
    const close = button("Close", () => selection.look({ node: "" }), "close");
    if (selection.node === "") fill(panel);
    else if (node < 0) fill(panel, close, `Plan ${id} has no node called ${selection.node}.`);
    else fill(panel, close, ...nodePanel(summary, shown, node));
  }
  selection.follow(["view"], explain);

  const finder = make("div", "tools filters", make("h3", "", "Node by node"), list.search);
  const body = deferred(
    run,
    selection,
    make("div", "", map.element, make("div", { id: "node-list" }, finder, list.element), panel),
    (id) => answersFor(run, id),
    (answers) => {
      shown = answers;
      map.show(answers);
      list.show(answers);
      explain();
    },
  );
  const lead =
    "Each square is a node, coloured by its peak load in percent. Pick one to learn why it stays or goes.";
  return card({ id: "nodes", title: "Nodes before and after", lead, tools: map.tools }, body);
}
