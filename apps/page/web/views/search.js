import { addLine, chartIn } from "../charts/frame.js";
import { objectives } from "../data/measures.js";
import { make, onWidth } from "../ui/dom.js";
import { card, table } from "../ui/widgets.js";
import { counted, figure, whole } from "../ui/wording.js";
/** @import { Summary } from "../data/types.js" */

const endings = {
  finished: "Finished",
  time_limit: "Reached the time limit",
  interrupted: "Was interrupted",
};

/** @param {Summary["history"]} history */
function progress(history) {
  if (history.length === 0) return make("p", "note", "The search recorded no progress.");
  const [first, last] = [history[0], history[history.length - 1]];
  const label = `The hypervolume went from ${figure(first.hypervolume)} to ${figure(last.hypervolume)}.`;
  const holder = make("div", { class: "chart", role: "img", "aria-label": label });
  onWidth(holder, (width) => {
    const highest = Math.max(...history.map((each) => each.hypervolume));
    const { svg, x, y } = chartIn(holder, {
      width,
      height: 260,
      x: { title: "Exact evaluations", domain: [0, last.evaluations || 1], show: whole, whole: true },
      y: { title: "Hypervolume", domain: [0, 1.08 * highest || 1], show: figure },
    });
    /** @type {[number, number][]} */
    const points = history.map((each) => [x(each.evaluations), y(each.hypervolume)]);
    addLine(svg, "area", [[x(first.evaluations), y(0)], ...points, [x(last.evaluations), y(0)]]);
    addLine(svg, "curve progress", points);
    for (const [cx, cy] of points) svg.append("circle").attr({ class: "knot", r: 3, cx, cy });
  });
  return holder;
}

/** @param {Summary["accuracy"]} accuracy */
function surrogates(accuracy) {
  if (accuracy.length === 0) return make("p", "note", "There were too few evaluations to test a surrogate.");
  const rows = accuracy.map(({ objective, correlation, rmse }) => [
    objectives.find(({ key }) => key === objective)?.label ?? objective,
    // An objective that was the same in every evaluation has no correlation.
    correlation === null || (correlation === 0 && rmse === 0) ? "–" : correlation.toFixed(2),
    rmse === null ? "–" : figure(rmse),
  ]);
  return table(["Objective", "#R", "#RMSE"], rows);
}

/**
 * How the front grew, and how well the surrogates predicted.
 * @param {Summary} summary
 */
export function search({ stop, evaluations, history, accuracy }) {
  const lead = `${endings[stop]} after ${counted(evaluations, "evaluation")}. Surrogates only steer: every plan's figures are exact.`;
  /** @type {(caption: string, body: HTMLElement) => HTMLElement} */
  const panel = (caption, body) => make("figure", "", make("figcaption", "", caption), body);
  const panels = [
    panel("Growth of the front", progress(history)),
    panel("Surrogates, on unseen evaluations", surrogates(accuracy)),
  ];
  return card({ id: "search", title: "How the search went", lead }, make("div", "multiples", ...panels));
}
