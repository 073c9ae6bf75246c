import { card, table } from "../ui/widgets.js";
import { moment, whole } from "../ui/wording.js";
import { records, stateBadge } from "./records.js";
/** @import { Api, Job } from "./api.js" */

const filters = {
  Unfinished: ["queued", "blocked", "pending", "assigned", "running"],
  Succeeded: ["succeeded"],
  Failed: ["failed"],
  Cancelled: ["cancelled"],
};

/** @param {Job} job */
const rowOf = ({ id, name, state, replicas, placements, submitted, reasons }) => [
  `${id}`,
  name,
  stateBadge(state),
  whole(replicas),
  placements.map(({ cluster }) => cluster).join(", "),
  moment(submitted),
  reasons.join("; "),
];

/** @param {Api} api */
export function jobs(api) {
  const header = ["#Id", "Name", "State", "#Replicas", "Clusters", "Submitted", "Reasons"];
  const view = records(api, "jobs", filters, (/** @type {Job[]} */ items) => [
    table(header, items.map(rowOf)),
  ]);
  return card({ id: "jobs", title: "Jobs", tools: [view.tool] }, view.element);
}
