import { make } from "../ui/dom.js";
import { card } from "../ui/widgets.js";
import { counted, moment, whole } from "../ui/wording.js";
import { action, Results } from "./actions.js";
import { statusOf } from "./api.js";
import { live } from "./live.js";
import { amountsIn, facts, keyedTable, shortList, stateBadge } from "./parts.js";
import { latestFirst, records } from "./records.js";
/** @import { Api, Job, JobRequest } from "./api.js" */

const unfinished = ["queued", "blocked", "pending", "assigned", "running"];
const filters = {
  All: [],
  Unfinished: unfinished,
  Succeeded: ["succeeded"],
  Failed: ["failed"],
  Cancelled: ["cancelled"],
};

/** @param {Job} job */
function reasonsOf({ state, reasons, placements }) {
  // That a job stays out of the clusters that it excludes is no news.
  const isByChoice = (/** @type {string} */ reason) => Number(reason.includes("not among the job's"));
  if (reasons.length > 0) return [...reasons].sort((a, b) => isByChoice(a) - isByChoice(b));
  if (state === "queued") return ["it waits for the next batch"];
  if (state === "assigned") return ["it waits for its cluster's agent to create it"];
  const lingers = placements.some((each) => ["assigned", "started"].includes(each.state));
  return state === "cancelled" && lingers ? ["its agent has yet to end it"] : [];
}

/** @param {Job["placements"][number]} placement */
const placeOf = ({ cluster, replicas, nodes }) =>
  `${counted(replicas, "replica")} in ${cluster}, on ${[...new Set(nodes)].join(", ")}`;

/** @type {(job: Job, request: JobRequest) => HTMLElement} */
function factsOf(job, { kind, namespace, image, requests, priority, queue, clusters, regions }) {
  const reasons = reasonsOf(job);
  return facts([
    ["Request", `${counted(job.replicas, "replica")} of ${amountsIn(requests) || "no stated size"}`],
    ["Image", image],
    ["Manifest", kind !== "listed" && kind],
    ["Namespace", namespace],
    ["Queue", queue],
    ["Priority", priority !== 0 && whole(priority)],
    ["Only in", [...clusters, ...regions].join(", ")],
    ["Object", job.submission],
    ["Placed", job.placements.length > 0 && shortList(job.placements.map(placeOf))],
    ["Attempts", whole(job.attempts)],
    ["Exit code", job.exit_code !== null && `${job.exit_code}`],
    ["Reasons", reasons.length > 1 && shortList(reasons)],
  ]);
}

/** @type {(filter: string, text: string) => string} */
function noneFound(filter, text) {
  const which = filter === "All" ? "" : `${filter.toLowerCase()} `;
  if (text) return `No ${which}job matches “${text}”.`;
  return which ? `No ${which}jobs.` : "No job has been submitted. “stowage submit --jobs FILE” sends some.";
}

/**
 * The jobs, to search, open and cancel.
 * @param {Api} api
 */
export function jobs(api) {
  /** @type {Map<number, JobRequest | null>} They stay in view, whatever becomes of them. */
  const opened = new Map();
  /** @type {Results} */
  const results = new Results(() => view);
  const query = records(api, "jobs", filters, () => {
    opened.clear();
    view.refresh();
  });

  /** @type {(id: number, listed: Job[]) => Promise<Job[]>} Itself, unless it is listed or has been pruned. */
  async function loadOpened(id, listed) {
    try {
      const request = opened.get(id) ?? (await api.call(`v1/jobs/${id}/request`));
      if (opened.has(id)) opened.set(id, request);
      return listed.some((job) => job.id === id) ? [] : [await api.call(`v1/jobs/${id}`)];
    } catch (error) {
      if (statusOf(error) !== 404) throw error;
      opened.delete(id);
      return [];
    }
  }

  async function load() {
    const page = await query.load();
    const listed = /** @type {Job[]} */ (page.items);
    const others = await Promise.all([...opened.keys()].map((id) => loadOpened(id, listed)));
    return { ...page, items: [...listed, ...others.flat()].sort(latestFirst) };
  }

  /** @param {number} id */
  function toggle(id) {
    if (!opened.delete(id)) opened.set(id, null);
    view.redraw();
    view.refresh();
  }

  /** @param {Job} job */
  function cancel({ id, name }) {
    if (!confirm(`Cancel job ${id}, ${name}? Any pods that it has are deleted.`)) return;
    results.attempt(`job ${id}`, "cancel", async () => {
      await api.call(`v1/jobs/${id}`, { method: "DELETE" });
      return `You cancelled job ${id}.`;
    });
  }

  /** @param {Job} job */
  function detailsOf(job) {
    const request = opened.get(job.id);
    if (!request) return make("p", "lead", "Loading…");
    const stop = unfinished.includes(job.state) && action("Cancel job", () => cancel(job));
    return make("div", "", factsOf(job, request), stop, results.lineFor(`job ${job.id}`));
  }

  /** @param {Job} job */
  function rowOf(job) {
    const { id, name, state, replicas, placements, submitted, exit_code: code } = job;
    const [reason = "", ...more] = reasonsOf(job);
    const cells = [
      `${id}`,
      action(name, () => toggle(id), { class: "link opener", "aria-expanded": `${opened.has(id)}` }),
      stateBadge(state),
      whole(replicas),
      placements.map(({ cluster }) => cluster).join(", "),
      moment(submitted),
      code === null ? "" : `${code}`,
      more.length > 0 ? `${reason}, and ${counted(more.length, "more reason")}` : reason,
    ];
    return { key: id, cells, below: opened.has(id) && detailsOf(job) };
  }

  const header = ["#Id", "Name", "State", "#Replicas", "Clusters", "Submitted", "#Exit code", "Reason"];
  const view = live(load, ({ items, filter, text, pager }) => [
    items.length > 0 ? keyedTable(header, items.map(rowOf)) : make("p", "lead", noneFound(filter, text)),
    pager(),
  ]);
  const search = make("input", {
    type: "search",
    placeholder: "Name or id",
    "aria-label": "Search the jobs",
  });
  search.addEventListener("input", () => query.search(search.value.trim()));
  return card({ id: "jobs", title: "Jobs", tools: [search, query.menu] }, view.element);
}
