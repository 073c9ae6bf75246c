import { make } from "../ui/dom.js";
import { card, table } from "../ui/widgets.js";
import { figure, percent, whole } from "../ui/wording.js";
import { live } from "./live.js";
import { stateBadge } from "./records.js";
/** @import { Amounts, Api, Cluster, Partition } from "./api.js" */

/** @param {Amounts} amounts */
const amountsIn = (amounts) =>
  Object.entries(amounts)
    .filter(([, amount]) => amount > 0)
    .map(([name, amount]) => `${name} ${figure(amount)}`)
    .join(", ");

/** @param {Cluster} cluster */
const rowOf = ({ name, grade, stale, age, nodes, load, unfinished, free, unavailable, warnings }) => [
  make("b", "", name),
  make("span", "", grade && stateBadge(grade), " ", stale && stateBadge("stale")),
  age === null ? "never" : `${whole(age)} s ago`,
  nodes === null ? "" : whole(nodes),
  load === null ? "" : percent(load, 0),
  whole(unfinished),
  amountsIn(free),
  [unavailable, ...warnings].filter(Boolean).join("; "),
];

/** @type {(api: Api) => Promise<Cluster[]>} */
const clustersOf = async (api) => (await api.call("v1/clusters")).clusters;

/** @param {Api} api */
export function clusters(api) {
  const header = ["Cluster", "Grade", "#Reported", "#Nodes", "#Load", "#Unfinished", "Free", "Notes"];
  const view = live(
    () => clustersOf(api),
    (all) => [
      all.length > 0 ? table(header, all.map(rowOf)) : make("p", "lead", "No agent has reported yet."),
    ],
  );
  return card({ id: "clusters", title: "Clusters", lead: "Memory and storage are in GiB." }, view.element);
}

/** @type {(api: Api, cluster: string) => Promise<string[][]>} */
async function queueRows(api, cluster) {
  /** @type {{partitions: Partition[]}} */
  const { partitions } = await api.call(`v1/clusters/${encodeURIComponent(cluster)}/queues`);
  return partitions.flatMap(({ partition, queues }) =>
    queues
      .filter(({ accessible }) => accessible)
      .map((each) => [
        cluster,
        partition ?? "default",
        each.stopped ? `${each.queue} (stopped)` : each.queue,
        percent(each.guarantee_share),
        percent(each.maximum_share),
        amountsIn(each.used),
        amountsIn(each.borrowed),
      ]),
  );
}

/** @param {Api} api */
export function queues(api) {
  const header = ["Cluster", "Partition", "Queue", "#Guarantee", "#Maximum", "Used", "Borrowed"];
  async function load() {
    const known = (await clustersOf(api)).filter(({ grade }) => grade !== null);
    return (await Promise.all(known.map(({ name }) => queueRows(api, name)))).flat();
  }
  const view = live(load, (rows) => [
    rows.length > 0 ? table(header, rows) : make("p", "lead", "No cluster has queues."),
  ]);
  return card({ id: "queues", title: "Queues" }, view.element);
}
