// One of the service's plans, as an operator reads it.

import { make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { counted, goingDown, moment, orderOf } from "../ui/wording.js";
import { facts, shortList, stateBadge } from "./parts.js";
/** @import { Child } from "../ui/dom.js" */
/** @import { PlanFile, Proposal } from "./api.js" */

/** @param {Proposal} proposal */
export const titleOf = ({ id, kind, cluster, moves }) =>
  `plan ${id}, ${kind === "duties" ? "placing Pending or endangered pods" : kind} of ${cluster} in ${counted(moves, "move")}`;

/** @type {(proposal: Proposal, plan: PlanFile) => string} */
function outagesOf({ why }, { notes }) {
  const names = notes?.outages ?? [];
  if (names.length > 0) return `${goingDown(names.length)}: ${names.join(", ")}.`;
  // Release 0.1 recorded neither.
  return why === null ? "" : `${goingDown(0)}.`;
}

/** @param {PlanFile} plan */
function survivalOf({ notes }) {
  if (!notes?.exposure) return "";
  const { node, zone } = notes.exposure;
  return `Afterwards, the worst loss of a node would strand ${counted(node.pods, "pod")}, and of a zone ${counted(zone.pods, "pod")}.`;
}

/** @type {(proposal: Proposal, plan: PlanFile) => string} */
export function risksOf(proposal, plan) {
  const [added, released] = [plan.provision?.length ?? 0, plan.release.length];
  const nodes = `It adds ${counted(added, "node")} and releases ${released}. ${survivalOf(plan)}`;
  return `${outagesOf(proposal, plan)} ${added + released > 0 ? nodes : ""}`;
}

/** @param {Proposal} proposal */
function stageOf({ state, started, reason }) {
  if (state === "approved" && started) return "applying";
  if (state === "applied" && reason) return "partial";
  return state === "expired" && reason?.startsWith("it is obsolete") ? "obsolete" : state;
}

/** @param {Proposal} proposal */
function progressOf(proposal) {
  const { cluster, expires, changed, started, reason } = proposal;
  const at = changed ? ` at ${moment(changed)}` : "";
  const cause = reason ? `: ${reason}` : "";
  const withdrawal = changed ? ` An approval was withdrawn${at}.` : "";
  /** @type {Record<string, string>} */
  const sentences = {
    waiting: `It waits for an operator until ${moment(expires)}.${withdrawal}`,
    approved: `Approved${at}. It waits for the agent of ${cluster}, and expires unless it starts by ${moment(expires)}.`,
    applying: `Approved${at}. It is being carried out, since ${moment(started ?? "")}.`,
    applied: `Carried out in full${at}.`,
    partial: `Carried out in part${at}${cause}.`,
    failed: `${started ? "Failed" : "Ended"}${at}${started || !changed ? "" : ", before its first step"}${cause}.`,
    rejected: `Rejected${at}.`,
    expired: `It expired or was called off${at}.`,
    obsolete: `Dropped${at}${cause}.`,
  };
  return sentences[stageOf(proposal)];
}

/** @type {(proposal: Proposal, plan: PlanFile) => HTMLElement} */
function movesOf({ state }, { waves }) {
  const rows = waves.flatMap((wave, i) => wave.map((move) => ({ wave: i + 1, ...move })));
  const pages = pagedTable(["#Wave", "Pod", "From", "To", "Order"], 8, "It moves no pod.");
  pages.show(rows.length, (i) => {
    const { wave, pod, from, to, start_first: first = false } = rows[i];
    return [`${wave}`, pod, from ?? "Pending", to, orderOf(from !== null, first)];
  });
  const summary = make("summary", "", `${counted(rows.length, "move")} in ${counted(waves.length, "wave")}`);
  return make(
    "details",
    { "data-still": "", ...(state === "waiting" && rows.length <= 5 && { open: "" }) },
    summary,
    pages.element,
  );
}

/** @type {(proposal: Proposal, plan: PlanFile, buttons: Child[], result: Child) => HTMLElement} */
export function entryOf(proposal, plan, buttons, result) {
  const { id, created, why, undone } = proposal;
  const bought = (plan.provision ?? []).map(({ node, instance_type: type }) => `${node} (${type})`);
  const words = make(
    "div",
    "",
    make("h3", "", titleOf(proposal), " ", stateBadge(stageOf(proposal))),
    make("p", "progress", progressOf(proposal)),
  );
  return make(
    "article",
    { class: "proposal", id: `proposal-${id}`, "data-key": `${id}` },
    make("header", "", words, make("div", "tools", ...buttons)),
    result,
    facts([
      ["Why", why],
      ["Leaves undone", undone.length > 0 && shortList(undone)],
      ["Outages", outagesOf(proposal, plan)],
      ["Survival", survivalOf(plan)],
      ["First clears", plan.cleanup.join(", ")],
      ["Adds", bought.join(", ")],
      ["Releases", plan.release.join(", ")],
      ["Made", moment(created)],
    ]),
    movesOf(proposal, plan),
  );
}
