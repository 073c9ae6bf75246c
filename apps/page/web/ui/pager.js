import { fill, make } from "./dom.js";
import { button, table } from "./widgets.js";
import { whole } from "./wording.js";
/** @import { Child } from "./dom.js" */

/**
 * A table that makes only the rows of one page at a time.
 * @param {string[]} header As for `table`.
 * @param {number} pageSize
 * @param {string} whenEmpty
 */
export function pagedTable(header, pageSize, whenEmpty) {
  let start = 0;
  let count = 0;
  /** @type {(index: number) => Child[]} */
  let rowAt = () => [];
  const body = make("div");
  const place = make("span", { class: "place", role: "status" });
  const previous = button("Previous", () => turnTo(start - pageSize));
  const next = button("Next", () => turnTo(start + pageSize));

  /** @param {number} first */
  function turnTo(first) {
    start = first;
    const end = Math.min(count, start + pageSize);
    const rows = Array.from({ length: end - start }, (_, i) => rowAt(start + i));
    fill(body, count > 0 && table(header, rows));
    place.textContent = count > 0 ? `${whole(start + 1)}–${whole(end)} of ${whole(count)}` : whenEmpty;
    const focused = document.activeElement;
    previous.disabled = start === 0;
    next.disabled = end === count;
    // A disabled button would drop the keyboard's focus.
    if (focused === next && next.disabled) previous.focus();
    if (focused === previous && previous.disabled) next.focus();
    previous.hidden = next.hidden = count <= pageSize;
  }

  return {
    element: make("div", "", body, make("div", "pager", place, previous, next)),
    /** @type {(rows: number, row: (index: number) => Child[]) => void} */
    show(rows, row) {
      count = rows;
      rowAt = row;
      turnTo(0);
    },
  };
}
