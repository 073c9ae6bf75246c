import { nodeGrid, palette } from "../charts/node_grid.js";
import { fill, make } from "../ui/dom.js";
import { counted, whole } from "../ui/wording.js";
/** @import { Cell } from "../charts/node_grid.js" */

/**
 * @typedef {object} NodeMap
 * @property {{name: string, members: number[]}[]} groups A group's new nodes come last.
 * @property {Cell[]} today By node.
 * @property {(event: MouseEvent, node: number | undefined) => void} onHover
 * @property {(node: number) => void} onPick
 */

const gutter = 24;

/**
 * The size of square at which the nodes fill about a screen.
 * @type {(nodes: number, width: number) => number}
 */
const pitchFor = (nodes, width) => Math.max(5, Math.min(44, Math.floor(Math.sqrt((width * 440) / nodes))));

/** @type {(members: number[], columns: number) => number[][]} */
const linesOf = (members, columns) =>
  d3.range(0, members.length, columns).map((first) => members.slice(first, first + columns));

/** @type {(members: number[], cells: Cell[]) => string} */
function hotAmong(members, cells) {
  const count = members.filter((node) => cells[node].isHot).length;
  return count > 0 ? `, ${whole(count)} hot` : "";
}

/**
 * Draws each group of nodes as it is today, beside room for a plan. A change of plan repaints only that side.
 * @param {HTMLElement} holder
 * @param {NodeMap} map
 */
export function drawNodeMap(holder, { groups, today, onHover, onPick }) {
  const width = Math.floor((holder.clientWidth - gutter) / 2);
  const order = groups.flatMap(({ members }) => members);
  const look = { width, pitch: pitchFor(order.length, width), colours: palette() };
  const rows = groups.map(({ name, members }) => {
    const old = members.filter((node) => !today[node].isNew);
    const grids = [old, members].map((shown) => {
      const grid = nodeGrid(shown.length, look);
      const { element, indexAt } = grid;
      element.addEventListener("pointermove", (event) => onHover(event, shown[indexAt(event)]));
      element.addEventListener("pointerleave", (event) => onHover(event, undefined));
      element.addEventListener("click", (event) => indexAt(event) in shown && onPick(shown[indexAt(event)]));
      return grid;
    });
    grids[0].paint(old.map((node) => today[node]));
    const label = make(
      "p",
      "group",
      make("b", "", name),
      ` ${counted(old.length, "node")}${hotAmong(old, today)}`,
    );
    const fate = make("p", "group");
    return { old, members, grids, fate, elements: [label, fate, ...grids.map(({ element }) => element)] };
  });
  const title = make("h3");
  fill(holder, make("h3", "", "Today"), title, ...rows.flatMap(({ elements }) => elements));

  return {
    /** @type {(id: number, cells: Cell[]) => void} Cells are by node. */
    showPlan(id, cells) {
      title.textContent = `After plan ${id}`;
      for (const { old, members, grids, fate } of rows) {
        const kept = old.filter((node) => !cells[node].released).length;
        const added = members.length > old.length ? `, ${whole(members.length - old.length)} new` : "";
        fate.textContent = `${whole(kept)} kept, ${whole(old.length - kept)} released${added}${hotAmong(members, cells)}`;
        grids[1].paint(members.map((node) => cells[node]));
      }
    },
    /** @param {number} node */
    outline(node) {
      for (const { old, members, grids } of rows)
        [old, members].forEach((shown, i) => grids[i].outline(shown.indexOf(node)));
    },
    /** @type {(node: number, key: string) => number | undefined} The node to which an arrow key leads. */
    neighbour(node, key) {
      const { columns } = rows[0].grids[0];
      const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1 }[key];
      if (!step) return undefined;
      if (node < 0) return order[0];
      if (key === "ArrowRight" || key === "ArrowLeft") return order[order.indexOf(node) + step] ?? node;
      const lines = groups.flatMap(({ members }) => linesOf(members, columns));
      const at = lines.findIndex((line) => line.includes(node));
      const next = lines[at + step] ?? lines[at];
      return next[Math.min(next.length - 1, lines[at].indexOf(node))];
    },
  };
}
