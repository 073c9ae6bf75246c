// D3's own brush predates pointer events, and a finger that drags it scrolls the page.

/** @import { Measure } from "../data/measures.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Layer, Scale } from "./frame.js" */

/** @typedef {[upper: number, lower: number]} Ends In pixels. */

const [reach, shortest, keySteps] = [18, 3, 10];
const keys = "Up and Down move its lower end, with Shift its upper, and Escape clears it.";

/**
 * A drag marks a range, or slides the one in which it starts. A click clears it.
 * @param {SVGElement} element
 * @param {number[]} limits The axis's top and bottom.
 * @param {() => Ends | undefined} ends
 * @param {(ends: Ends | null) => void} keep
 */
function listenForDrags(element, [top, bottom], ends, keep) {
  const heightOf = (/** @type {PointerEvent} */ event) =>
    Math.max(
      top,
      Math.min(bottom, event.clientY - (element.ownerSVGElement?.getBoundingClientRect().top ?? 0)),
    );

  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("pointerdown", (down) => {
    const start = heightOf(down);
    const [upper, lower] = ends() ?? [Infinity, Infinity];
    let dragged = false;
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (move) => {
      const now = heightOf(move);
      dragged ||= Math.abs(now - start) >= shortest;
      if (!dragged) return;
      const shift = Math.max(top - upper, Math.min(bottom - lower, now - start));
      keep(upper < start && start < lower ? [upper + shift, lower + shift] : d3.extent([start, now]));
    };
    element.onlostpointercapture = () => {
      element.onpointermove = null;
      if (!dragged) keep(null);
    };
  });
}

/** @type {typeof listenForDrags} */
const listenForKeys = (element, [top, bottom], ends, keep) =>
  element.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: -1, ArrowDown: 1, Escape: 0 }[event.key];
    if (direction === undefined) return;
    event.preventDefault();
    const range = ends() ?? [top, bottom];
    const end = event.shiftKey ? 0 : 1;
    range[end] = Math.max(top, Math.min(bottom, range[end] + (direction * (bottom - top)) / keySteps));
    if (direction === 0) keep(null);
    else if (range[1] - range[0] >= shortest) keep(range);
  });

/**
 * Lets a range of an upright axis be marked by mouse, finger or keys.
 * @param {Layer} axis
 * @param {Scale} scale From the worst value to the best.
 * @param {Measure} measure
 * @param {Selection} selection
 * @returns A function that shows the selection's range.
 */
export function addBrush(axis, scale, measure, selection) {
  const [bottom, top] = scale.range();
  const label = `Range of ${measure.label}. ${keys}`;
  const layer = axis
    .append("g")
    .attr({ class: "brush", tabindex: 0, role: "application", "aria-label": label });
  layer
    .append("rect")
    .attr({ class: "background", x: -reach, width: 2 * reach, y: top, height: bottom - top });
  const extent = layer.append("rect").attr({ class: "extent", x: -reach / 2, width: reach, rx: 3 });

  /** @returns {Ends | undefined} */
  function ends() {
    const range = selection.rangeOf(measure.key);
    return range && [d3.min(range.map(scale)) + 0.5, d3.max(range.map(scale)) - 0.5];
  }

  /** @param {Ends | null} range Half a pixel more keeps the plans that lie on an end. */
  const keep = (range) =>
    selection.brush(measure.key, range && d3.extent([range[0] - 0.5, range[1] + 0.5].map(scale.invert)));

  const element = /** @type {SVGElement} */ (layer.node());
  for (const listen of [listenForDrags, listenForKeys]) listen(element, [top, bottom], ends, keep);
  return () => {
    const [upper, lower] = ends() ?? [top, top];
    extent.attr({ y: upper, height: Math.max(0, lower - upper) });
  };
}
