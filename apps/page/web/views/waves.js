import { csvText } from "../data/csv.js";
import { follow } from "../data/details.js";
import { download, fill, make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { button, card, namesList } from "../ui/widgets.js";
import { counted, kindOfNode, orderOf } from "../ui/wording.js";
import { deferred } from "./deferred.js";
import { staying } from "./staying.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Details, NodeFacts, Roster } from "../data/types.js" */

/**
 * A plan's steps as rows of text.
 * @param {Details} details
 * @param {Roster} roster
 * @param {NodeFacts[]} nodes
 */
function stepsOf(details, roster, nodes) {
  const { pods, targets } = details;
  const { waves, sources } = follow(details, roster);
  const workloadOf = (/** @type {number} */ step) => roster.workloads[roster.workload[pods[step]]];
  return {
    /** @param {number} step */
    row: (step) => [
      `${waves[step]}`,
      roster.names[pods[step]],
      nodes[sources[step]]?.name ?? "",
      nodes[targets[step]].name,
      workloadOf(step),
      `${details.startsFirst[step] === 1}`,
    ],
    /** @type {(text: string, wave: number) => number[]} The steps that match, in one wave or in all for 0. */
    find(text, wave) {
      if (text === "" && wave === 0) return d3.range(pods.length);
      const has = (/** @type {string} */ name) => text === "" || name.toLowerCase().includes(text);
      const [atNode, ofWorkload] = [nodes.map(({ name }) => has(name)), roster.matching(has)];
      return d3.range(pods.length).filter((step) => {
        if (wave > 0 && waves[step] !== wave) return false;
        const pod = pods[step];
        return (
          atNode[sources[step]] ||
          atNode[targets[step]] ||
          ofWorkload[roster.workload[pod]] ||
          has(roster.names[pod])
        );
      });
    },
  };
}

/** @type {(details: Details, roster: Roster, nodes: NodeFacts[]) => (HTMLElement | null)[]} */
function listsOf(details, roster, nodes) {
  const pod = (/** @type {number} */ i) => roster.names[i];
  const node = (/** @type {number} */ i) => nodes[i].name;
  const added = Array.from(details.added, (id, i) => {
    const { name, zone, order } = nodes[id];
    return `${name}: ${order && kindOfNode(zone, order)}, before wave ${details.addedIn[i]}`;
  });
  /** @type {[string, string[]][]} */
  const lists = [
    ["Nodes added", added],
    ["Workloads that go down", details.outages],
    ["Stuck pods cleared first", Array.from(details.cleanup, pod)],
    ["Nodes released at the end", Array.from(details.release, node)],
    ["Pods left Pending", Array.from(details.leftPending, pod)],
    ["Pods left on fatal nodes", Array.from(details.leftOnFatalNodes, pod)],
    ["Kept nodes under the floor", Array.from(details.underFloor, node)],
  ];
  return lists.map(([title, names]) => namesList(title, names));
}

/**
 * The selected plan, step by step.
 * @param {Run} run
 * @param {Selection} selection
 */
export function waves(run, selection) {
  const search = make("input", {
    type: "search",
    placeholder: "Pod, workload or node",
    "aria-label": "Search the moves",
  });
  const wave = make("select", { "aria-label": "Wave" });
  const pages = pagedTable(["#Wave", "Pod", "From", "To", "Order"], 10, "No moves to show.");
  const lists = make("div", "lists");
  const unmoved = make("div", { id: "unmoved", role: "status" });
  /** @type {(Parameters<typeof staying>[1] & {steps: ReturnType<typeof stepsOf>}) | undefined} */
  let shown;
  // The pods of "shop/Deployment/web" belong to ReplicaSets that are named after it, and a CronJob's to Jobs.
  const sought = () =>
    search.value
      .trim()
      .toLowerCase()
      .replace(/(^|\/)deployment\//, "$1replicaset/")
      .replace(/(^|\/)cronjob\//, "$1job/");
  const found = () => shown?.steps.find(sought(), wave.selectedIndex) ?? [];

  function filter() {
    const matches = found();
    pages.show(matches.length, (i) => {
      const [number, pod, from, to, , first] = shown?.steps.row(matches[i]) ?? [];
      return [number, pod, from || make("i", "", "Pending"), to, orderOf(from !== "", first === "true")];
    });
    if (!shown || sought() === "") return fill(unmoved);
    const all = wave.selectedIndex > 0 ? shown.steps.find(sought(), 0).length : matches.length;
    const elsewhere =
      all > matches.length &&
      make("p", "note", `Other waves have ${counted(all - matches.length, "matching move")}.`);
    return fill(unmoved, elsewhere, ...staying(sought(), shown, all));
  }
  search.addEventListener("input", filter);
  wave.addEventListener("change", filter);
  const save = button("Export CSV", () => {
    if (!shown) return;
    const rows = [["wave", "pod", "from", "to", "workload", "start_first"], ...found().map(shown.steps.row)];
    download(`plan-${shown.id}-moves.csv`, csvText(rows), "text/csv");
  });

  const body = deferred(
    run,
    selection,
    make("div", "", make("div", "tools filters", search, wave, save), pages.element, unmoved, lists),
    (id) => Promise.all([run.details(id), run.roster(), run.nodes()]),
    (data, id) => {
      const [details, roster, nodes] = data;
      shown = { summary: run.summary, id, details, roster, nodes, steps: stepsOf(...data) };
      const labels = Array.from(
        details.waveSizes,
        (size, i) => `Wave ${i + 1}: ${size > 0 ? counted(size, "pod") : "no moves"}`,
      );
      fill(wave, ...["All waves", ...labels].map((label) => make("option", "", label)));
      fill(lists, ...listsOf(...data));
      filter();
    },
  );
  const lead =
    "A wave's pods leave together, and are placed in this order. One that starts first serves on until its " +
    "replacement is Ready. Stopping after any wave is safe.";
  return card({ id: "waves", title: "The waves", lead }, body);
}
