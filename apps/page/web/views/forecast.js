import { addLine, chartIn } from "../charts/frame.js";
import { kneesOf } from "../data/measures.js";
import { fill, make, onWidth } from "../ui/dom.js";
import { card, legend } from "../ui/widgets.js";
import { figure, percent } from "../ui/wording.js";
import { deferred } from "./deferred.js";
import { barRow } from "./price_bars.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { Load, Summary } from "../data/types.js" */

const full = 1000;
const share = (/** @type {number} */ thousandths) => percent(thousandths / full, 0);

/** @type {(holder: HTMLElement, summary: Summary, before: Load, after: Load, knee: number | null) => void} */
function drawCurves(holder, { periods, period_seconds: seconds }, before, after, knee) {
  const timeOf = (/** @type {number} */ period) => (seconds ? (period * seconds) / 3600 : period + 1);
  const { svg, x, y } = chartIn(holder, {
    width: holder.clientWidth,
    height: 230,
    x: {
      title: seconds ? "Hours ahead" : "Period",
      domain: [timeOf(0), timeOf(periods - 1)],
      show: figure,
      whole: !seconds,
    },
    y: { title: "Load", domain: [0, Math.max(full, ...before.busiest, ...after.busiest)], show: share },
  });
  /** @type {(curve: Int32Array) => [number, number][]} */
  const points = (curve) => Array.from(curve, (value, period) => [x(timeOf(period)), y(value)]);
  addLine(svg, "band", [...points(after.high), ...points(after.mean).reverse()]);
  if (knee !== null)
    addLine(
      svg,
      "knee",
      x.range().map((at) => [at, y(knee * full)]),
    );
  addLine(svg, "curve before thin", points(before.busiest));
  addLine(svg, "curve before", points(before.mean));
  addLine(svg, "curve after thin", points(after.busiest));
  addLine(svg, "curve after", points(after.mean));
  holder.ariaLabel =
    `The mean load peaks at ${share(Math.max(...after.mean))}, against ${share(Math.max(...before.mean))} today. ` +
    `The busiest node peaks at ${share(Math.max(...after.busiest))}.`;
}

/** @type {(before: Load, after: Load, id: number, knee: number | null) => HTMLElement} */
function levelBars(before, after, id, knee) {
  /** @type {(label: string, kind: string, curve: Int32Array) => HTMLElement} */
  const row = (label, kind, [value]) => barRow(label, kind, value / full, share(value), knee);
  return make(
    "div",
    "bars",
    row("Mean, today", "today", before.mean),
    row(`Mean, plan ${id}`, "chosen", after.mean),
    row("Busiest, today", "today", before.busiest),
    row(`Busiest, plan ${id}`, "chosen", after.busiest),
  );
}

/**
 * The load on the kept nodes over the horizon. A resource with no forecast has one level, shown as bars.
 * @param {Run} run
 * @param {Selection} selection
 */
export function forecast(run, selection) {
  const { summary } = run;
  const curved = summary.resources.map((resource) => resource.forecast && summary.periods > 1);
  const [curves, levels] = [make("div", "multiples"), make("div", "multiples levels")];
  const holders = summary.resources.map(({ name }, i) => {
    const holder = make("div", curved[i] ? { class: "chart", role: "img" } : "");
    (curved[i] ? curves : levels).append(make("figure", "", make("figcaption", "", name), holder));
    return holder;
  });
  let redraw = () => {};
  onWidth(curves, () => redraw());

  const keys = legend([
    ["line after", "Mean, after"],
    ["band", "Up to the 95th percentile of nodes"],
    ["line after thin", "Busiest node, after"],
    ["line before", "Mean, today"],
    ["line before thin", "Busiest node, today"],
  ]);
  const knees = kneesOf(summary);
  const any = curved.includes(true);
  const body = deferred(
    run,
    selection,
    make(
      "div",
      "",
      any && curves,
      any && keys,
      curved.includes(false) && levels,
      knees !== "" && legend([["knee", `The knee: ${knees}. A node past it is hot.`]]),
    ),
    (id) => Promise.all([run.details(0), run.details(id)]),
    ([before, after], id) => {
      redraw = () =>
        holders.forEach((holder, i) => {
          const { knee } = summary.resources[i];
          if (curved[i]) drawCurves(holder, summary, before.loads[i], after.loads[i], knee);
          else fill(holder, levelBars(before.loads[i], after.loads[i], id, knee));
        });
      redraw();
    },
  );
  const lead = summary.resources.some((resource) => resource.forecast)
    ? "The forecast, as a share of what the kept nodes offer."
    : "This run has no forecast, so load is what pods request, as a share of what the kept nodes offer.";
  return card({ id: "load", title: any ? "Load over the horizon" : "Load", lead }, body);
}
