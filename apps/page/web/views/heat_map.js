import { tooltip } from "../charts/pointing.js";
import { commandLine, option } from "../data/commands.js";
import { presentIn } from "../data/details.js";
import { addsNodes, money } from "../data/measures.js";
import { fill, make, onWidth } from "../ui/dom.js";
import { card, copyable, legend, menu } from "../ui/widgets.js";
import { kindOfNode, percent, whole } from "../ui/wording.js";
import { deferred } from "./deferred.js";
import { drawNodeMap } from "./node_map.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Details, NodeFacts, Summary } from "../data/types.js" */

/** @typedef {{id: number, nodes: NodeFacts[], before: Details, after: Details}} Shown */

const groupings = /** @type {const} */ (["zone", "pool"]);

/**
 * @param {NodeFacts[]} nodes
 * @param {Details} details
 * @param {number} resource Or -1 for each node's fullest.
 */
function cellsOf(nodes, { loads, release }, resource) {
  const released = new Set(release);
  const shown = resource < 0 ? loads : [loads[resource]];
  return nodes.map(({ grade, order }, node) => ({
    grade,
    isNew: order !== undefined,
    released: released.has(node),
    load: shown.reduce((most, { peaks }) => Math.max(most, peaks[node]), -1),
  }));
}

/**
 * Each group has its nodes fullest first, as they are today, so that no node changes place with the plan.
 * The plan's new nodes come last.
 * @type {(shown: Shown, by: "zone" | "pool", today: {load: number, isNew: boolean}[]) => {name: string, members: number[]}[]}
 */
function groupsOf({ nodes, after }, by, today) {
  const present = presentIn(nodes, after);
  /** @type {Map<string, number[]>} */
  const groups = new Map(present.map((node) => [nodes[node][by], []]));
  for (const node of present) groups.get(nodes[node][by])?.push(node);
  return [...groups]
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([name, members]) => ({
      name: name || `No ${by}`,
      members: members.sort((a, b) => +today[a].isNew - +today[b].isNew || today[b].load - today[a].load),
    }));
}

/** @type {(summary: Summary, shown: Shown, node: number) => string[][]} */
function factsOf(summary, { nodes, before, after }, node) {
  const { grade, health, price, zone, order } = nodes[node];
  const released = after.release.includes(node);
  /** @type {(from: string, to: string) => string} */
  const change = (from, to) => `${order ? "" : `${from} → `}${released ? "released" : to}`;
  const loads = summary.resources
    .map(({ name }, i) => ({ name, from: before.loads[i].peaks[node], to: after.loads[i].peaks[node] }))
    .filter(({ from }) => from >= 0);
  return [
    order ? ["New", kindOfNode(zone, order)] : ["Health", `${grade}, ${percent(health)}`],
    ["Price", money(price, summary)],
    ["Pods", change(whole(before.podCounts[node]), whole(after.podCounts[node]))],
    ...loads.map(({ name, from, to }) => [name, change(`${from}%`, `${to}%`)]),
  ];
}

/** @type {(summary: Summary, shown: Shown, node: number) => HTMLElement[]} */
function panelOf(summary, shown, node) {
  const { name } = shown.nodes[node];
  const facts = factsOf(summary, shown, node).map(([label, value]) => make("span", "", `${label}: ${value}`));
  const why = commandLine("explain", summary, ["--id", `${shown.id}`, ...option("--node", name)]);
  return [make("p", "facts", make("b", "", name), ...facts), copyable(make("code", "", why))];
}

/** @param {Summary} summary */
function heatLegend(summary) {
  const ramp = make("span", "ramp", "0%", make("i"), "100% or more");
  const keys = legend([
    ["released", "Released"],
    ["lacking", "Has none of it"],
    ["warning", "Warning"],
    ["fatal", "Fatal"],
  ]);
  keys.prepend(make("li", "", ramp));
  if (addsNodes(summary)) keys.append(...legend([["new", "New"]]).children);
  return keys;
}

/**
 * Each node's peak load, today and at the end of the selected plan.
 * @param {Run} run
 * @param {Selection} selection
 */
export function heatMap(run, selection) {
  const label = "The nodes before and after. The arrow keys step through them.";
  const holder = make("div", {
    class: "heat",
    tabindex: "0",
    role: "application",
    "aria-label": label,
  });
  const panel = make("div", { class: "node-panel", role: "status" });
  const tip = tooltip();
  /** @type {{by: "zone" | "pool", resource: number, shown?: Shown}} */
  const view = { by: "zone", resource: -1 };
  let picked = -1;
  /** @type {ReturnType<typeof drawNodeMap> | undefined} */
  let map;

  /** @param {number} node */
  function pick(node) {
    picked = node;
    map?.outline(node);
    fill(panel, ...(view.shown && node >= 0 ? panelOf(run.summary, view.shown, node) : []));
  }

  /** @type {(event: MouseEvent, node: number | undefined) => void} */
  function hover(event, node) {
    if (node === undefined || !view.shown) tip.hide();
    else tip.show(event, view.shown.nodes[node].name, factsOf(run.summary, view.shown, node));
  }

  /** @param {Partial<typeof view>} change Anything but a plan with the same nodes lays the map out afresh. */
  function redraw(change) {
    const addedBefore = view.shown?.after.added.join();
    const { by, resource, shown } = Object.assign(view, change);
    if (!shown || holder.clientWidth === 0) return;
    if (!map || !change.shown || shown.after.added.join() !== addedBefore) {
      const today = cellsOf(shown.nodes, shown.before, resource);
      map = drawNodeMap(holder, {
        groups: groupsOf(shown, by, today),
        today,
        onPick: pick,
        onHover: hover,
      });
    }
    map.showPlan(shown.id, cellsOf(shown.nodes, shown.after, resource));
    pick(presentIn(shown.nodes, shown.after).includes(picked) ? picked : -1);
  }

  onWidth(holder, () => redraw({}));
  document.addEventListener("theme", () => redraw({}));
  holder.addEventListener("keydown", (event) => {
    const node = map?.neighbour(picked, event.key);
    if (node === undefined) return;
    event.preventDefault();
    pick(node);
  });
  const body = deferred(
    run,
    selection,
    make("div", "", holder, heatLegend(run.summary), panel, tip.element),
    (id) => Promise.all([run.nodes(), run.details(0), run.details(id)]),
    ([nodes, before, after], id) => redraw({ shown: { id, nodes, before, after } }),
  );
  const resources = ["The fullest resource", ...run.summary.resources.map(({ name }) => name)];
  const tools = [
    menu("Group by", ["Zone", "Pool"], 0, (i) => redraw({ by: groupings[i] })),
    menu("Load of", resources, 0, (i) => redraw({ resource: i - 1 })),
  ];
  const lead = "Each square is a node, coloured by its peak load in percent. Pick one for its figures.";
  return card({ id: "nodes", title: "Nodes before and after", lead, tools }, body);
}
