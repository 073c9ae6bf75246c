import { make } from "../ui/dom.js";
import { menu } from "../ui/widgets.js";
import { action } from "./actions.js";
/** @import { Api } from "./api.js" */

const pageSize = 20;

/** @type {(a: {id: number}, b: {id: number}) => number} */
export const latestFirst = (a, b) => b.id - a.id;

/**
 * Which jobs or plans are asked for: a filter, a search and a page, the latest first.
 * @param {Api} api
 * @param {"jobs" | "plans"} kind
 * @param {Record<string, string[]>} filters The states that each shows. The first is the default.
 * @param {() => void} changed
 */
export function records(api, kind, filters, changed) {
  const names = Object.keys(filters);
  let filter = names[0];
  let text = "";
  /** The last id of each page before this one. */
  let trail = [0];

  /** @param {number[]} to */
  function turnTo(to) {
    trail = to;
    changed();
  }

  return {
    menu: menu("Show", names, 0, (i) => {
      filter = names[i];
      turnTo([0]);
    }),

    /** @param {string} sought */
    search(sought) {
      text = sought;
      turnTo([0]);
    },

    /** @template {{id: number}} Item */
    async load() {
      const [asked, path] = [{ filter, text, isFirst: trail.length === 1 }, trail];
      const query = { before: `${path.at(-1)}`, limit: `${pageSize + 1}`, ...(text && { text }) };
      /** @type {Item[]} */
      const found = await api.latest(kind, filters[filter], query);
      const pager = () => {
        const turns = [
          path.length > 1 && action("Newer", () => turnTo(path.slice(0, -1))),
          found.length > pageSize && action("Older", () => turnTo([...path, found[pageSize - 1].id])),
        ];
        return turns.some(Boolean) && make("div", { class: "pager", "data-key": "pager" }, ...turns);
      };
      return { ...asked, items: found.slice(0, pageSize), pager };
    },
  };
}
