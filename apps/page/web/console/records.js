import { make } from "../ui/dom.js";
import { badge, button, menu } from "../ui/widgets.js";
import { live } from "./live.js";
/** @import { Child } from "../ui/dom.js" */
/** @import { Api } from "./api.js" */

const pageSize = 20;

/** @type {Record<string, "good" | "bad" | "warn" | undefined>} */
const tones = {
  healthy: "good",
  running: "good",
  succeeded: "good",
  approved: "good",
  applied: "good",
  warning: "warn",
  waiting: "warn",
  blocked: "warn",
  pending: "warn",
  stale: "warn",
  fatal: "bad",
  failed: "bad",
  paused: "warn",
  partial: "warn",
  stopped: "bad",
};

/** @param {string} state */
export const stateBadge = (state) => badge(state, tones[state] ?? "plain");

/**
 * Jobs or plans, oldest first and a page at a time, with a menu of filters.
 * @template {{id: number}} Item
 * @param {Api} api
 * @param {"jobs" | "plans"} kind
 * @param {Record<string, string[]>} filters The states that each shows. The first is the default.
 * @param {(items: Item[]) => Child[]} draw
 */
export function records(api, kind, filters, draw) {
  const names = Object.keys(filters);
  let filter = names[0];
  /** The last id of each page before this one. */
  let trail = [0];

  /** @type {(label: string, to: number[]) => HTMLElement} */
  const turn = (label, to) =>
    button(label, () => {
      trail = to;
      view.refresh();
    });

  async function load() {
    const query = { states: filters[filter], after: trail[trail.length - 1], limit: pageSize + 1 };
    return { filter, trail, items: /** @type {Item[]} */ (await api.list(kind, query)) };
  }

  const view = live(load, ({ items }) => {
    const page = items.slice(0, pageSize);
    const turns = [
      trail.length > 1 && turn("Earlier", trail.slice(0, -1)),
      items.length > pageSize && turn("Later", [...trail, page[pageSize - 1].id]),
    ];
    const body = page.length > 0 ? draw(page) : [make("p", "lead", `No ${filter.toLowerCase()} ${kind}.`)];
    return [...body, turns.some(Boolean) && make("div", "pager", ...turns)];
  });
  const tool = menu("Show", names, 0, (i) => {
    filter = names[i];
    trail = [0];
    view.refresh();
  });
  return { ...view, tool };
}
