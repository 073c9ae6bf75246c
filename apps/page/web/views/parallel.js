import { addBrush } from "../charts/brush.js";
import { canvasIn } from "../charts/frame.js";
import { dimOutsiders, pointAtPlans } from "../charts/pointing.js";
import { varyingMeasures } from "../data/measures.js";
import { make, onWidth } from "../ui/dom.js";
import { button, card } from "../ui/widgets.js";
import { counted, whole } from "../ui/wording.js";
/** @import { Measure } from "../data/measures.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary } from "../data/types.js" */

const [height, top, bottom, side] = [300, 48, 272, 56];

/**
 * @param {HTMLElement} holder
 * @param {number} width
 * @param {{front: PlanSummary[], axes: Measure[], selection: Selection}} what
 */
function draw(holder, width, { front, axes, selection }) {
  const svg = canvasIn(holder, width, height);
  const gap = (width - 2 * side) / (axes.length - 1);
  const scales = axes.map(({ of, sense }) => {
    const [low, high] = d3.extent(front.map(of));
    return d3.scale
      .linear()
      .domain(sense > 0 ? [high, low] : [low, high])
      .range([bottom, top]);
  });
  const heightAt = (/** @type {PlanSummary} */ plan, /** @type {number} */ i) => scales[i](axes[i].of(plan));
  /** @param {PlanSummary | null} plan Today lies off the axes, and has no line. */
  const path = (plan) =>
    plan?.id ? d3.svg.line()(axes.map((_, i) => [side + i * gap, heightAt(plan, i)])) : "";

  const lines = svg.selectAll(".thread").data(front).enter().append("path");
  lines.attr("class", front.length > 60 ? "thread many" : "thread").attr("d", path);
  const hovered = svg.append("path").attr("class", "thread-hovered");
  const chosen = [
    svg.append("path").attr("class", "thread-halo"),
    svg.append("path").attr("class", "thread-chosen"),
  ];
  const brushes = axes.map((measure, i) => {
    const axis = svg.append("g").attr("transform", `translate(${side + i * gap},0)`);
    const [worst, best] = scales[i].domain();
    axis.append("line").attr({ class: "spine", y1: top, y2: bottom });
    axis.append("text").attr({ class: "title", y: 16 }).text(measure.label);
    axis
      .append("text")
      .attr({ class: "end", y: top - 11 })
      .text(measure.show(best));
    axis
      .append("text")
      .attr({ class: "end", y: bottom + 19 })
      .text(measure.show(worst));
    return addBrush(axis, scales[i], measure, selection);
  });

  return {
    mark() {
      for (const show of brushes) show();
      dimOutsiders(lines, selection);
      hovered.attr("d", path(selection.hovered));
      for (const each of chosen) each.attr("d", path(selection.plan));
    },
    /** @type {(plan: PlanSummary, x: number, y: number) => number} */
    distance(plan, x, y) {
      const place = (x - side) / gap;
      const i = Math.floor(place);
      if (i < 0 || i >= axes.length - 1 || !selection.admits(plan)) return Infinity;
      return Math.abs(heightAt(plan, i) + (place - i) * (heightAt(plan, i + 1) - heightAt(plan, i)) - y);
    },
  };
}

/**
 * Every measure at once, as parallel coordinates. Null when the plans differ in fewer than two.
 * @param {Run} run
 * @param {Selection} selection
 */
export function parallel({ summary, front }, selection) {
  const axes = varyingMeasures(summary);
  if (axes.length < 2) return null;
  const holder = make("div", "chart wide");
  /** @type {ReturnType<typeof draw> | undefined} */
  let drawn;
  onWidth(holder, (width) => (drawn = draw(holder, width, { front, axes, selection })).mark());
  selection.follow(["choice", "hover", "brush"], () => drawn?.mark());
  const tip = pointAtPlans(
    holder,
    selection,
    summary,
    front,
    (...where) => drawn?.distance(...where) ?? Infinity,
  );

  const count = make("span", { class: "place", role: "status" });
  const clear = button("Clear ranges", () => {
    for (const { key } of axes) selection.brush(key, null);
  });
  selection.follow(["choice", "brush"], () => {
    const within = front.filter((plan) => selection.admits(plan));
    count.textContent = `${whole(within.length)} of ${counted(front.length, "plan")}`;
    clear.disabled = !selection.isBrushed;
  });
  const lead = "A line a plan, with the best at the top. Drag along an axis to highlight a range.";
  const heading = { id: "parallel", title: "Every objective at once", lead, tools: [count, clear] };
  return card(heading, make("div", "scrolls", holder), tip);
}
