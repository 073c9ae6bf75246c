import { make } from "../ui/dom.js";
import { card, copyable, table } from "../ui/widgets.js";
import { percent, roughTime, whole } from "../ui/wording.js";
import { live } from "./live.js";
import { amountsIn, keyedTable, shortList, stateBadge } from "./parts.js";
/** @import { Api, Cluster, Partition } from "./api.js" */

/** @param {number | null} seconds */
function ago(seconds) {
  if (seconds === null) return "never";
  return `${seconds < 120 ? `${whole(seconds)} s` : roughTime(seconds / 3600)} ago`;
}

/** @param {Cluster} cluster */
function rowOf(cluster) {
  const { name, grade, causes, stale, age, nodes, unfinished, free, unavailable, warnings } = cluster;
  const shares = [cluster.health, cluster.room, cluster.load];
  const cells = [
    make("b", "", name),
    make("span", "", grade && stateBadge(grade), " ", stale && stateBadge("silent")),
    ...shares.map((share) => (share === null ? "" : percent(share, 0))),
    nodes === null ? "" : whole(nodes),
    amountsIn(free),
    whole(unfinished),
    ago(age),
  ];
  const remarks = [...(unavailable ? [`It gets no work, as ${unavailable}`] : []), ...causes];
  const about = make("summary", "", `Warnings about its snapshot (${whole(warnings.length)})`);
  const notes = [
    remarks.length > 0 && shortList(remarks),
    warnings.length > 0 && make("details", "", about, shortList(warnings, Infinity)),
  ];
  return { key: name, cells, below: notes.some(Boolean) && make("div", "", ...notes) };
}

/** @param {Api} api */
function firstSteps({ hasToken }) {
  const server = new URL(".", location.href).href.replace(/\/$/, "");
  const quoted = /^[\w:/.-]+$/.test(server) ? server : `'${server.replaceAll("'", "%27")}'`;
  const command = `stowage agent --cluster east --server ${quoted}${hasToken ? " --token-file east.token" : ""}`;
  const token =
    " The file east.token holds a token that the service's --tokens file lists as “TOKEN agent east”.";
  return make(
    "div",
    { class: "first-steps", "data-key": "first steps", "data-still": "" },
    make("p", "", "No cluster has reported yet. To add one, run its agent where kubectl can reach it:"),
    copyable(make("code", "", command)),
    make("p", "lead", `Put your own name for the cluster in the place of “east”.${hasToken ? token : ""}`),
  );
}

/** @type {(api: Api) => Promise<Cluster[]>} By name, so that no row moves as their ranks change. */
async function clustersOf(api) {
  /** @type {{clusters: Cluster[]}} */
  const { clusters: all } = await api.call("v1/clusters");
  return all.sort((a, b) => a.name.localeCompare(b.name, "en"));
}

/** @param {Api} api */
export function clusters(api) {
  const header = ["Cluster", "Grade", "#Health", "#Room", "#Load", "#Nodes", "Free", "#Jobs", "#Reported"];
  const meanings =
    "Health is the mean chance that a node stays normal. Room is the free share of the scarcer of cpu and " +
    "memory, and load the peak of the busier. Jobs are those that are assigned or running.";
  const view = live(
    () => clustersOf(api),
    (all) =>
      all.length > 0 ? [keyedTable(header, all.map(rowOf)), make("p", "note", meanings)] : [firstSteps(api)],
  );
  return card({ id: "clusters", title: "Clusters" }, view.element);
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
    const rows = (await Promise.all(known.map(({ name }) => queueRows(api, name)))).flat();
    const none =
      known.length > 0 ? "No cluster has queues." : "No cluster has reported since the service started.";
    return { rows, none };
  }
  const view = live(load, ({ rows, none }) => [
    rows.length > 0 ? table(header, rows) : make("p", "lead", none),
  ]);
  return card({ id: "queues", title: "Queues" }, view.element);
}
