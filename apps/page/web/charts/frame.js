import { fill } from "../ui/dom.js";

/** @typedef {d3.Selection<unknown>} Layer */
/** @typedef {d3.scale.Linear<number, number>} Scale */
/** @typedef {{title: string, domain: number[], show: (value: number) => string, whole?: boolean}} Axis */

/**
 * Replaces what `holder` has with an empty drawing.
 * @param {HTMLElement} holder
 * @param {number} width
 * @param {number} height
 * @returns {Layer}
 */
export function canvasIn(holder, width, height) {
  fill(holder);
  return d3.select(holder).append("svg").attr({ width, height });
}

/**
 * The range of the values with a margin, which is never empty.
 * @param {number[]} values
 */
export function padded(values) {
  const [low, high] = d3.extent(values);
  const margin = (high - low) * 0.05 || Math.abs(low) * 0.01 || 1;
  return [low - margin, high + margin];
}

/** @type {(scale: Scale, axis: Axis, count: number) => d3.svg.Axis} */
const ticksOf = (scale, axis, count) =>
  d3.svg
    .axis()
    .scale(scale)
    .tickValues(scale.ticks(count).filter((value) => !axis.whole || Number.isInteger(value)))
    .tickFormat(axis.show)
    .tickPadding(8);

/**
 * Draws two axes with a grid.
 * @param {HTMLElement} holder
 * @param {{width: number, height: number, x: Axis, y: Axis}} shape
 */
export function chartIn(holder, { width, height, x: across, y: up }) {
  const svg = canvasIn(holder, width, height);
  const longest = Math.max(
    ...d3.scale
      .linear()
      .domain(up.domain)
      .ticks(5)
      .map((value) => up.show(value).length),
  );
  const [left, right, top, bottom] = [36 + 7 * longest, width - 18, 12, height - 46];
  const x = d3.scale.linear().domain(across.domain).range([left, right]);
  const y = d3.scale.linear().domain(up.domain).range([bottom, top]);
  const xTicks = ticksOf(x, across, Math.max(4, width / 130)).tickSize(top - bottom, 0);
  const yTicks = ticksOf(y, up, 5).tickSize(left - right, 0);
  svg
    .append("g")
    .attr({ class: "axis", transform: `translate(0,${bottom})` })
    .call(xTicks);
  svg
    .append("g")
    .attr({ class: "axis", transform: `translate(${left},0)` })
    .call(yTicks.orient("left"));
  svg
    .append("text")
    .attr({ class: "title", x: (left + right) / 2, y: height - 6 })
    .text(across.title);
  const turned = `translate(13,${(top + bottom) / 2}) rotate(-90)`;
  svg.append("text").attr({ class: "title", transform: turned }).text(up.title);
  return { svg, x, y };
}

/**
 * @param {Layer} svg
 * @param {string} classes
 * @param {[number, number][]} points In pixels.
 */
export function addLine(svg, classes, points) {
  return svg.append("path").attr({ class: classes, d: d3.svg.line()(points) });
}
