import { make } from "../ui/dom.js";
import { pagedTable } from "../ui/pager.js";
import { button, card } from "../ui/widgets.js";
import { counted, goingDown, moment, orderOf } from "../ui/wording.js";
import { messageOf } from "./api.js";
import { records, stateBadge } from "./records.js";
/** @import { Api, Proposal } from "./api.js" */

/** @typedef {(proposal: Proposal, verb: "approve" | "reject") => void} Decide */

const filters = {
  Open: ["waiting", "approved"],
  Applied: ["applied"],
  Failed: ["failed"],
  Rejected: ["rejected"],
  Expired: ["expired"],
};

/** @param {Proposal} proposal */
const titleOf = ({ id, kind, cluster, moves }) =>
  `plan ${id}, ${kind} of ${cluster} in ${counted(moves, "move")}`;

/** @param {Proposal["plan"]} plan */
function outagesOf({ notes }) {
  const names = notes?.outages ?? [];
  if (names.length > 0) return `${goingDown(names.length)}: ${names.join(", ")}.`;
  return notes?.exposure ? `${goingDown(0)}.` : "";
}

/** @param {Proposal["plan"]} plan */
function stepsOf(plan) {
  const { waves, cleanup, release, provision = [] } = plan;
  const bought = provision.map(({ node, instance_type: type }) => `${node} (${type})`);
  const outages = outagesOf(plan);
  const rows = waves.flatMap((wave, i) =>
    wave.map(({ pod, from, to, start_first: first = false }) => [
      `${i + 1}`,
      pod,
      from ?? "Pending",
      to,
      orderOf(from !== null, first),
    ]),
  );
  const pages = pagedTable(["#Wave", "Pod", "From", "To", "Order"], 8, "It moves no pod.");
  pages.show(rows.length, (i) => rows[i]);
  return [
    outages !== "" && make("p", "note", outages),
    cleanup.length > 0 && make("p", "note", `It first clears ${cleanup.join(", ")}.`),
    bought.length > 0 && make("p", "note", `It adds ${bought.join(", ")}.`),
    pages.element,
    release.length > 0 && make("p", "note", `It releases ${release.join(", ")}.`),
  ];
}

/** @type {(proposal: Proposal, decide: Decide) => HTMLElement} */
function entryOf(proposal, decide) {
  const { id, state, created, expires, reason, plan } = proposal;
  const waiting = state === "waiting";
  const times = `Made ${moment(created)}.${waiting ? ` Expires ${moment(expires)}.` : ""} ${reason ?? ""}`;
  const words = make(
    "div",
    "",
    make("h3", "", titleOf(proposal), " ", stateBadge(state)),
    make("p", "lead", times),
  );
  const buttons = [
    button("Reject", () => decide(proposal, "reject")),
    button("Approve", () => decide(proposal, "approve"), "primary"),
  ];
  const header = make("header", "", words, waiting && make("div", "tools", ...buttons));
  return make("article", { class: "proposal", id: `proposal-${id}` }, header, ...stepsOf(plan));
}

/**
 * The service's plans, to approve or reject.
 * @param {Api} api
 */
export function proposals(api) {
  const said = make("p", { class: "decision", role: "status" });

  /** @type {(...choice: Parameters<Decide>) => Promise<void>} */
  async function decide(proposal, verb) {
    // The list changes by itself, so the button that was pressed may not be the one that was aimed at.
    const title = titleOf(proposal);
    const approval = `Approve and carry out ${title}? ${outagesOf(proposal.plan)}`.trim();
    if (!confirm(verb === "approve" ? approval : `Reject ${title}?`)) return;
    try {
      const { id, state } = await api.call(`v1/plans/${proposal.id}/${verb}`, "POST");
      said.textContent = `Plan ${id} is ${state}.`;
    } catch (error) {
      said.textContent = `Could not ${verb} plan ${proposal.id}: ${messageOf(error)}`;
    }
    view.refresh();
  }

  const view = records(api, "plans", filters, (/** @type {Proposal[]} */ items) =>
    items.map((each) => entryOf(each, decide)),
  );
  const lead = "The plans that the service makes wait here for an operator.";
  return card({ id: "proposals", title: "Plans to approve", lead, tools: [view.tool] }, said, view.element);
}
