/** @import { Measure } from "../data/measures.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Layer, Scale } from "./frame.js" */

const halfWidth = 14;
const keySteps = 10;

/**
 * Lets a range of an upright axis be marked by dragging, or by keys: Up raises its lower end, Down lowers it,
 * with Shift they move its upper end, and Escape clears it.
 * @param {Layer} axis
 * @param {Scale} scale From the worst value to the best.
 * @param {Measure} measure
 * @param {Selection} selection
 * @returns A function that shows the selection's range.
 */
export function addBrush(axis, scale, measure, selection) {
  // In pixels, as D3's brush wants a scale that rises.
  const [bottom, top] = scale.range();
  const brush = d3.svg.brush().y(d3.scale.linear().domain([top, bottom]).range([top, bottom]));
  const label = `Range of ${measure.label}. Up and Down move its lower end, with Shift its upper, and Escape clears it.`;
  const layer = axis
    .append("g")
    .attr({ class: "brush", tabindex: 0, role: "application", "aria-label": label });
  layer
    .call(brush)
    .selectAll("rect")
    .attr({ x: -halfWidth, width: 2 * halfWidth });

  /** @param {number[]} ends */
  function keep([upper, lower]) {
    // Half a pixel more keeps the plans that lie on an end.
    const values = [scale.invert(upper - 0.5), scale.invert(lower + 0.5)];
    selection.brush(measure.key, upper < lower ? d3.extent(values) : null);
  }

  /** @returns {[number, number] | undefined} */
  function ends() {
    const range = selection.rangeOf(measure.key);
    if (!range) return undefined;
    const [upper, lower] = d3.extent(range.map(scale));
    return [upper + 0.5, lower - 0.5];
  }

  function show() {
    const range = ends();
    layer.call(range ? brush.extent(range) : (brush.clear(), brush));
  }

  brush.on("brush", () => keep(/** @type {[number, number]} */ (brush.extent())));
  layer.on("keydown", () => {
    const event = /** @type {KeyboardEvent} */ (d3.event);
    const direction = { ArrowUp: -1, ArrowDown: 1, Escape: 0 }[event.key];
    if (direction === undefined) return;
    event.preventDefault();
    const range = ends() ?? [top, bottom];
    const end = event.shiftKey ? 0 : 1;
    range[end] = Math.max(top, Math.min(bottom, range[end] + (direction * (bottom - top)) / keySteps));
    if (direction === 0) selection.brush(measure.key, null);
    else if (range[1] - range[0] > 1) keep(range);
    show();
  });
  show();
  return show;
}
