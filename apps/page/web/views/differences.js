import { follow } from "../data/details.js";
import { ownTurn } from "../data/turns.js";
import { make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { namesList } from "../ui/widgets.js";
import { counted, whole } from "../ui/wording.js";
import { leftOut } from "./deferred.js";
/** @import { Run } from "../data/run.js" */
/** @import { Details, Roster } from "../data/types.js" */

/** Short lists start unfolded. */
const fewNames = 12;

/**
 * The workloads whose pods two plans leave in different places, those with most such pods first. A pod with no
 * workload stands for itself.
 * @type {(plans: Details[], roster: Roster) => {name: string, apart: number, moved: number[]}[]}
 */
function workloadsApart(plans, roster) {
  const [ours, theirs] = plans.map((details) => follow(details, roster).ends);
  const { home, workload, workloads, owners, names } = roster;
  /** @type {Map<string, {name: string, apart: number, moved: number[]}>} */
  const rows = new Map();
  for (let pod = 0; pod < home.length; pod++) {
    if (ours[pod] === home[pod] && theirs[pod] === home[pod]) continue;
    const name = owners[workload[pod]] || workloads[workload[pod]] || names[pod];
    const row = rows.get(name) ?? { name, apart: 0, moved: [0, 0] };
    rows.set(name, row);
    if (ours[pod] !== theirs[pod]) row.apart++;
    if (ours[pod] !== home[pod]) row.moved[0]++;
    if (theirs[pod] !== home[pod]) row.moved[1]++;
  }
  return [...rows.values()].filter(({ apart }) => apart > 0).sort((a, b) => b.apart - a.apart);
}

/**
 * The nodes and workloads in which two plans differ, by name.
 * @param {Run} run
 * @param {number[]} ids
 */
export async function differences(run, ids) {
  if (!run.hasDetails(ids[1])) return leftOut(run, ids[1]);
  const [nodes, roster, ...plans] = await Promise.all([
    run.nodes(),
    run.roster(),
    run.details(ids[0]),
    run.details(ids[1]),
  ]);
  await ownTurn();
  const named = (/** @type {Int32Array} */ list) => Array.from(list, (node) => nodes[node].name);
  /** @type {(side: number, of: (plan: Details) => string[]) => string[]} */
  const only = (side, of) => {
    const others = new Set(of(plans[1 - side]));
    return of(plans[side]).filter((name) => !others.has(name));
  };
  const released = [0, 1].map((side) => only(side, ({ release }) => named(release)));
  const columns = ids.map((id, side) => {
    /** @type {[string, string[]][]} */
    const lists = [
      [`Only plan ${id} releases`, released[side]],
      [`Only plan ${id} adds`, only(side, ({ added }) => named(added))],
      [`Only plan ${id} takes down`, only(side, ({ outages }) => outages)],
    ];
    return make(
      "div",
      "",
      ...lists.map(([title, names]) => namesList(title, names, names.length <= fewNames)),
    );
  });
  const apart = workloadsApart(plans, roster);
  const pages = pagedTable(
    ["Workload", "#Pods that end apart", ...ids.map((id) => `#Moved by plan ${id}`)],
    8,
    "",
  );
  pages.show(apart.length, (i) => [apart[i].name, ...[apart[i].apart, ...apart[i].moved].map(whole)]);
  const both = plans[0].release.length - released[0].length;
  const pods = d3.sum(apart, (row) => row.apart);
  const text =
    (both > 0
      ? `Both plans release the same ${counted(both, "node")}. `
      : "No node is released by both plans. ") + `They differ in where they leave ${counted(pods, "pod")}.`;
  return make(
    "div",
    { id: "differences" },
    make("p", "note", text),
    make("div", "multiples", ...columns),
    apart.length > 0 && pages.element,
  );
}
