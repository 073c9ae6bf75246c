import { queryKeys, queryOf, restore } from "../data/query.js";
import { amendQuery, place, query } from "../ui/address.js";
import { fill, make } from "../ui/dom.js";
import { notice } from "../ui/widgets.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */

/** In milliseconds. Browsers refuse a page that changes its address much more often. */
const pause = 150;

/**
 * Keeps the selection and the address alike. Returns a notice of what an address asked for in vain.
 * @param {Run} run
 * @param {Selection} selection
 * @param {string} [tab] The place at which a console shows this run.
 */
export function sharing({ summary }, selection, tab) {
  const element = make("div", { id: "address-faults", role: "alert", hidden: "" });
  const isShown = () => tab === undefined || place() === tab;
  let timer = 0;

  function write() {
    timer = 0;
    if (isShown()) amendQuery(queryOf(selection, summary));
  }

  /** @param {string} url As it was followed, since a change that was due may have rewritten it by now. */
  function read(url) {
    if (!isShown()) return;
    const asked = query(url);
    // A link to a section or a tab says nothing of the selection, and keeps it.
    if (queryKeys.some((key) => asked.has(key))) {
      const faults = restore(asked, selection, summary);
      fill(element, notice(...faults.map((fault) => make("p", "", `In the address, ${fault}`))));
      element.hidden = faults.length === 0;
    }
    write();
  }

  read(location.href);
  addEventListener("hashchange", ({ newURL }) => read(newURL));
  selection.follow(["choice", "brush", "view"], () => (timer ||= window.setTimeout(write, pause)));
  return element;
}
