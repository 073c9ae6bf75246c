import { nodeGrid, palette } from "../charts/node_grid.js";
import { fill, make } from "../ui/dom.js";
import { counted, whole } from "../ui/wording.js";
/** @import { Cell } from "../charts/node_grid.js" */

/**
 * @typedef {object} NodeMap
 * @property {{name: string, members: number[]}[]} groups
 * @property {{title: string, cells: Cell[]}[]} sides Before and after. Cells are by node.
 * @property {(event: MouseEvent, node: number | undefined) => void} onHover
 * @property {(node: number) => void} onPick
 */

const gutter = 24;

/**
 * The size of square at which the nodes fill about a screen.
 * @type {(nodes: number, width: number) => number}
 */
const pitchFor = (nodes, width) => Math.max(5, Math.min(44, Math.floor(Math.sqrt((width * 440) / nodes))));

/**
 * Draws each group of nodes twice, side by side.
 * @param {HTMLElement} holder
 * @param {NodeMap} map
 */
export function drawNodeMap(holder, { groups, sides, onHover, onPick }) {
  const width = Math.floor((holder.clientWidth - gutter) / 2);
  const look = { width, pitch: pitchFor(sides[0].cells.length, width), colours: palette() };
  const rows = groups.map(({ name, members }) => {
    const grids = sides.map(({ cells }) =>
      nodeGrid(
        members.map((node) => cells[node]),
        look,
      ),
    );
    for (const { element, indexAt } of grids) {
      element.addEventListener("pointermove", (event) => onHover(event, members[indexAt(event)]));
      element.addEventListener("pointerleave", (event) => onHover(event, undefined));
      element.addEventListener(
        "click",
        (event) => indexAt(event) in members && onPick(members[indexAt(event)]),
      );
    }
    const kept = members.filter((node) => !sides[1].cells[node].released).length;
    const labels = [
      make("p", "group", make("b", "", name), ` ${counted(members.length, "node")}`),
      make("p", "group", `${whole(kept)} kept, ${whole(members.length - kept)} released`),
    ];
    return { members, grids, elements: [...labels, ...grids.map(({ element }) => element)] };
  });
  fill(
    holder,
    ...sides.map(({ title }) => make("h3", "", title)),
    ...rows.flatMap(({ elements }) => elements),
  );

  const order = groups.flatMap(({ members }) => members);
  return {
    /** @param {number} node */
    outline(node) {
      for (const { members, grids } of rows) grids.forEach((grid) => grid.outline(members.indexOf(node)));
    },
    /** @type {(node: number, key: string) => number | undefined} The node to which an arrow key leads. */
    neighbour(node, key) {
      const { columns } = rows[0].grids[0];
      const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: columns, ArrowUp: -columns }[key];
      return (
        step && order[node < 0 ? 0 : Math.max(0, Math.min(order.length - 1, order.indexOf(node) + step))]
      );
    },
  };
}
