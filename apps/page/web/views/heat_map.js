import { tooltip } from "../charts/pointing.js";
import { presentIn } from "../data/details.js";
import { addsNodes, kneesOf } from "../data/measures.js";
import { make, onWidth } from "../ui/dom.js";
import { legend, menu } from "../ui/widgets.js";
import { drawNodeMap } from "./node_map.js";
import { factsOf } from "./node_panel.js";
/** @import { Answers } from "../data/answers.js" */
/** @import { Details, NodeFacts, Summary } from "../data/types.js" */

const groupings = /** @type {const} */ (["zone", "pool"]);

/**
 * @param {NodeFacts[]} nodes
 * @param {Details} details
 * @param {number} resource Or -1 for each node's fullest.
 */
function cellsOf(nodes, { loads, release, hot }, resource) {
  const released = new Set(release);
  const shown = resource < 0 ? loads : [loads[resource]];
  return nodes.map(({ grade, order }, node) => ({
    grade,
    isNew: order !== undefined,
    isHot: hot[node] === 1,
    released: released.has(node),
    load: shown.reduce((most, { peaks }) => Math.max(most, peaks[node]), -1),
  }));
}

/**
 * Each group has its nodes fullest first, as they are today, so that no node changes place with the plan.
 * The plan's new nodes come last.
 * @type {(shown: Answers, by: "zone" | "pool", today: {load: number, isNew: boolean}[]) => {name: string, members: number[]}[]}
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
  const knees = kneesOf(summary);
  if (knees) keys.append(...legend([["hot", `Hot: past the knee, which is ${knees}`]]).children);
  return keys;
}

/**
 * Each node's peak load, today and at the end of a plan.
 * @param {Summary} summary
 * @param {(node: number) => void} onPick
 */
export function heatMap(summary, onPick) {
  const label = "The nodes before and after. The arrow keys step through them.";
  const holder = make("div", {
    class: "heat",
    tabindex: "0",
    role: "application",
    "aria-label": label,
  });
  const tip = tooltip();
  /** @type {{by: "zone" | "pool", resource: number, shown?: Answers}} */
  const view = { by: "zone", resource: -1 };
  let picked = -1;
  /** @type {ReturnType<typeof drawNodeMap> | undefined} */
  let map;

  /** @type {(event: MouseEvent, node: number | undefined) => void} */
  function hover(event, node) {
    if (node === undefined || !view.shown) tip.hide();
    else tip.show(event, view.shown.nodes[node].name, factsOf(summary, view.shown, node));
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
        onPick,
        onHover: hover,
      });
    }
    map.showPlan(shown.id, cellsOf(shown.nodes, shown.after, resource));
    map.outline(picked);
  }

  onWidth(holder, () => redraw({}));
  document.addEventListener("theme", () => redraw({}));
  holder.addEventListener("keydown", (event) => {
    const node = map?.neighbour(picked, event.key);
    if (node === undefined) return;
    event.preventDefault();
    onPick(node);
  });
  const resources = ["The fullest resource", ...summary.resources.map(({ name }) => name)];
  const tools = [
    menu("Group by", ["Zone", "Pool"], 0, (i) => redraw({ by: groupings[i] })),
    menu("Load of", resources, 0, (i) => redraw({ resource: i - 1 })),
  ];
  return {
    element: make("div", "", holder, heatLegend(summary), tip.element),
    tools,
    /** @param {Answers} shown */
    show: (shown) => redraw({ shown }),
    /** @param {number} node Or -1. */
    outline(node) {
      picked = node;
      map?.outline(node);
    },
  };
}
