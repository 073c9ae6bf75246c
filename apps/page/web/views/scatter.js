import { addLine, chartIn, padded } from "../charts/frame.js";
import { dimOutsiders, pointAtPlans } from "../charts/pointing.js";
import { labelOf, measures, moves, nodes, price } from "../data/measures.js";
import { make, onWidth } from "../ui/dom.js";
import { card, legend, menu } from "../ui/widgets.js";
/** @import { Measure } from "../data/measures.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary, Summary } from "../data/types.js" */

const height = 360;

/** @type {(measure: Measure, values: number[], summary: Summary) => import("../charts/frame.js").Axis} */
const axisOf = (measure, values, summary) => ({
  title: `${labelOf(measure, summary)} (${measure.sense > 0 ? "lower" : "higher"} is better)`,
  domain: padded(values),
  show: measure.show,
  whole: measure === moves || measure === nodes,
});

/**
 * @param {HTMLElement} holder
 * @param {Run} run
 * @param {{width: number, across: Measure, up: Measure}} view
 */
function draw(holder, { summary, front, today }, { width, across, up }) {
  const all = [...summary.plans, ...summary.baselines.map(({ result }) => result)];
  const bound = summary.price_bound;
  /** @param {Measure} measure */
  const values = (measure) => [
    ...all.map(measure.of),
    ...(measure === price && bound !== null ? [bound] : []),
  ];
  const { svg, x, y } = chartIn(holder, {
    width,
    height,
    x: axisOf(across, values(across), summary),
    y: axisOf(up, values(up), summary),
  });
  /** @type {(plan: PlanSummary) => [number, number]} */
  const spot = (plan) => [x(across.of(plan)), y(up.of(plan))];
  const place = (/** @type {PlanSummary} */ plan) => `translate(${spot(plan)})`;

  if (bound !== null && up === price)
    addLine(
      svg,
      "bound",
      x.range().map((at) => [at, y(bound)]),
    );
  if (bound !== null && across === price)
    addLine(
      svg,
      "bound",
      y.range().map((at) => [x(bound), at]),
    );
  const dots = svg.selectAll(".dot").data(front).enter().append("circle");
  dots.attr({ class: "dot", r: front.length > 60 ? 4 : 5.5 }).attr("transform", place);
  for (const { name, result } of summary.baselines) {
    const mark = svg.append("path").attr({ class: "greedy", d: "M0,-7L7,6H-7Z", transform: place(result) });
    mark.append("title").text(name);
  }
  svg.append("path").attr({ class: "today", d: "M-6,-6H6V6H-6Z", transform: place(today) });
  const hovered = svg.append("circle").attr({ class: "dot-hovered", r: 8 });
  const chosen = svg.append("g").attr("class", "dot-chosen");
  chosen.append("circle").attr("r", 8);
  const label = chosen.append("text").attr("y", 4);

  /** @param {Selection} selection */
  function mark(selection) {
    dimOutsiders(dots, selection);
    hovered.attr("visibility", selection.hovered ? "visible" : "hidden");
    if (selection.hovered) hovered.attr("transform", place(selection.hovered));
    chosen.attr("transform", place(selection.plan));
    const leftward = spot(selection.plan)[0] > width - 100;
    label.attr({ x: leftward ? -14 : 14, "text-anchor": leftward ? "end" : "start" });
    label.text(`Plan ${selection.plan.id}`);
  }
  return { spot, mark };
}

/**
 * The front on two measures of the operator's choosing.
 * @param {Run} run
 * @param {Selection} selection
 */
export function scatter(run, selection) {
  const label = "The plans as points. The arrow keys step through them.";
  const holder = make("div", { class: "chart", tabindex: "0", role: "application", "aria-label": label });
  /** @type {{width: number, across: Measure, up: Measure}} */
  const view = { width: 0, across: moves, up: price };
  /** @type {ReturnType<typeof draw> | undefined} */
  let drawn;

  /** @param {Partial<typeof view>} change */
  function redraw(change) {
    drawn = draw(holder, run, Object.assign(view, change));
    drawn.mark(selection);
  }
  onWidth(holder, (width) => redraw({ width }));
  selection.follow(["choice", "hover", "brush"], () => drawn?.mark(selection));

  holder.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const { of } = event.key === "ArrowUp" || event.key === "ArrowDown" ? view.up : view.across;
    const order = run.summary.plans.filter((plan) => plan === selection.plan || selection.admits(plan));
    order.sort((a, b) => of(a) - of(b));
    selection.pick(order[order.indexOf(selection.plan) + step] ?? selection.plan);
  });
  const tip = pointAtPlans(holder, selection, run.summary, run.summary.plans, (plan, x, y) => {
    const [left, top] = drawn?.spot(plan) ?? [Infinity, Infinity];
    return Math.hypot(left - x, top - y);
  });

  const labels = measures.map((measure) => measure.label);
  const tools = [
    menu("Across", labels, measures.indexOf(view.across), (i) => redraw({ across: measures[i] })),
    menu("Up", labels, measures.indexOf(view.up), (i) => redraw({ up: measures[i] })),
  ];
  const keys = legend([
    ["chosen", "Selected"],
    ["plan", "Other plans"],
    ["today", "Today"],
    ["greedy", "Greedy methods"],
    ["bound", "Lower bound on price"],
  ]);
  const lead = "Each point is a verified plan. Pick one to select it.";
  return card({ id: "front", title: "The trade-offs", lead, tools }, holder, keys, tip);
}
