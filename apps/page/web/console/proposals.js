import { make } from "../ui/dom.js";
import { card } from "../ui/widgets.js";
import { action, Results } from "./actions.js";
import { live } from "./live.js";
import { entryOf, risksOf, titleOf } from "./plan_entry.js";
import { latestFirst, records } from "./records.js";
/** @import { Api, PlanFile, Proposal } from "./api.js" */

const current = "Open and recent";
const [carriedOut, dropped] = [
  ["applied", "failed"],
  ["rejected", "expired"],
];
const filters = {
  [current]: ["waiting", "approved"],
  Applied: ["applied"],
  Failed: ["failed"],
  Rejected: ["rejected"],
  "Expired or obsolete": ["expired"],
};

const verbs = {
  approve: { question: "Approve and carry out", done: "You approved" },
  reject: { question: "Reject", done: "You rejected" },
  withdraw: { question: "Withdraw the approval of", done: "You withdrew the approval of" },
};

/** @type {(plans: Proposal[], states: string[], count: number) => Proposal[]} */
const lastToEnd = (plans, states, count) =>
  plans
    .filter(({ state }) => states.includes(state))
    .sort((a, b) => (b.changed ?? "").localeCompare(a.changed ?? ""))
    .slice(0, count);

/**
 * The service's plans, to decide on and to follow to their end.
 * @param {Api} api
 */
export function proposals(api) {
  /** @type {Map<number, Proposal>} Those that the reader has acted on stay in view. */
  const touched = new Map();
  /** @type {Map<number, PlanFile>} Of the plans in view. They never change. */
  let files = new Map();
  /** @type {Map<number, number>} The revision that the reader's own last decision gave a plan. */
  const ownRevisions = new Map();
  /** @type {Results} */
  const results = new Results(() => view);
  const query = records(api, "plans", filters, () => view.refresh());

  /** @param {Proposal[]} open */
  async function withRecent(open) {
    /** @type {Proposal[]} */
    const ended = await api.latest("plans", [...carriedOut, ...dropped], { limit: "50" });
    // One that has ended between the two requests is in both answers.
    const listed = new Map([...open, ...ended].map((each) => [each.id, each]));
    for (const [id, known] of touched) {
      const isOpen = filters[current].includes(known.state);
      touched.set(id, listed.get(id) ?? (isOpen ? await api.call(`v1/plans/${id}`) : known));
    }
    const recent = [...lastToEnd(ended, carriedOut, 3), ...lastToEnd(ended, dropped, 2)];
    const shown = new Map([...open, ...recent, ...touched.values()].map((each) => [each.id, each]));
    return [...shown.values()].sort(latestFirst);
  }

  async function load() {
    const page = await query.load();
    const listed = /** @type {Proposal[]} */ (page.items);
    const shown = page.filter === current && page.isFirst ? await withRecent(listed) : listed;
    /** @type {(id: number) => Promise<PlanFile>} */
    const fileOf = async (id) => files.get(id) ?? (await api.call(`v1/plans/${id}`, { seconds: 120 })).plan;
    const items = await Promise.all(
      shown.map(async (proposal) => ({ proposal, plan: await fileOf(proposal.id) })),
    );
    files = new Map(items.map(({ proposal, plan }) => [proposal.id, plan]));
    return { ...page, items };
  }

  /** @type {(proposal: Proposal, plan: PlanFile, verb: keyof verbs) => void} */
  function decide(proposal, plan, verb) {
    const { id, revision } = proposal;
    // The list changes by itself, so the button that was pressed may not be the one that was aimed at.
    const question = `${verbs[verb].question} ${titleOf(proposal)}? ${verb === "approve" ? risksOf(proposal, plan) : ""}`;
    if (!confirm(question.trim())) return;
    touched.set(id, proposal);
    ownRevisions.delete(id);
    results.attempt(`plan ${id}`, verb, async () => {
      await api.call(`v1/plans/${id}/${verb}?revision=${revision}`, { method: "POST" });
      ownRevisions.set(id, revision + 1);
      return `${verbs[verb].done} plan ${id}.`;
    });
  }

  /** @type {(proposal: Proposal, plan: PlanFile) => HTMLElement[]} */
  function buttonsOf(proposal, plan) {
    const { state, started } = proposal;
    if (!api.isOperator || started) return [];
    if (state === "approved") return [action("Withdraw approval", () => decide(proposal, plan, "withdraw"))];
    if (state !== "waiting") return [];
    return [
      action("Reject", () => decide(proposal, plan, "reject")),
      action("Approve", () => decide(proposal, plan, "approve"), { class: "primary" }),
    ];
  }

  /** @param {Proposal} proposal */
  function overruling({ id, state, revision }) {
    /** @type {Record<string, string>} */
    const deeds = { waiting: "withdrawn the approval", approved: "approved it", rejected: "rejected it" };
    const isLater = revision > (ownRevisions.get(id) ?? Infinity);
    return isLater && state in deeds ? `Another operator has since ${deeds[state]}.` : "";
  }

  const view = live(load, ({ items, filter, pager }) => [
    ...items.map(({ proposal, plan }) =>
      entryOf(
        proposal,
        plan,
        buttonsOf(proposal, plan),
        results.lineFor(`plan ${proposal.id}`, overruling(proposal)),
      ),
    ),
    items.length === 0 &&
      make("p", "lead", filter === current ? "No plan waits." : `No ${filter.toLowerCase()} plans.`),
    pager(),
  ]);
  const lead = api.isOperator
    ? "The plans that the service makes wait here for your decision."
    : "The plans that the service makes wait here. Deciding on one takes an operator's token.";
  return card({ id: "proposals", title: "Plans", lead, tools: [query.menu] }, view.element);
}
