import {
  addsNodes,
  hotNodes,
  kneesOf,
  labelOf,
  money,
  nodes,
  outages,
  price,
  risk,
  strandedByNode,
  sum,
  utilization,
} from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
import { counted, figure, goingDown, moment, percent, roughTime, whole } from "../ui/wording.js";
import { priceBars } from "./price_bars.js";
/** @import { Measure } from "../data/measures.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary, Summary } from "../data/types.js" */

/** @type {(a: number, b: number) => boolean} */
const same = (a, b) => Math.abs(a - b) <= 1e-9 * Math.abs(b);

/** @type {(plan: PlanSummary, today: PlanSummary) => (string | Node)[]} */
function verdict(plan, today) {
  if (plan.id === 0) return ["Plan 0 does nothing: the cluster stays as it is"];
  const [now, then] = [price.of(today), price.of(plan)];
  const change =
    then < now
      ? `saves ${percent(1 - then / now)}`
      : `costs ${now > 0 ? `${percent(then / now - 1)} ` : ""}more`;
  const gain = same(then, now) ? "costs the same," : change;
  const cost = plan.moves === 0 ? "without moving a pod" : `for ${counted(plan.moves, "move")}`;
  return [`Plan ${plan.id} `, make("em", "", gain), ` ${cost}`];
}

/** @type {(plan: PlanSummary, summary: Summary) => string} */
function againstToday(plan, summary) {
  const [today] = summary.plans;
  const unit = summary.relative_prices ? "in relative units" : "a month";
  const [now, then] = [price.of(today), price.of(plan)];
  if (same(then, now) && !plan.purchase) return `The price stays at ${sum(now, summary)} ${unit}.`;
  const added = plan.purchase ? `adds ${counted(plan.purchase.nodes, "node")} and ` : "";
  const released = `${whole(plan.released)} of ${plan.purchase ? `today's ${whole(today.nodes)}` : counted(today.nodes, "node")}`;
  const when = plan.waves > 0 ? ` after ${counted(plan.waves, "wave")}` : "";
  const change = same(then, now)
    ? "stays at"
    : `${then < now ? "falls" : "rises"} from ${sum(now, summary)} to`;
  return `It ${added}releases ${released}${when}, and the price ${change} ${sum(then, summary, now)} ${unit}.`;
}

/** @param {PlanSummary} plan */
function overlap({ purchase }) {
  if (!purchase) return "";
  const { overlap_hours: hours, overlap_cost: cost, payback_hours: payback } = purchase;
  const provider = "Applying it needs a provider.";
  if (hours === 0) return provider;
  const repaid = payback === null ? "is not paid back" : `is paid back in ${roughTime(payback)}`;
  return `Old and new nodes overlap for about ${roughTime(hours)}, which costs ${figure(cost < 0.1 ? cost : Math.round(100 * cost) / 100)} once and ${repaid}. ${provider}`;
}

/** @param {PlanSummary} plan */
function harm({ moves, exposure, start_first_moves: first }) {
  if (!exposure || moves === 0) return "";
  const starts = `${counted(first, "move")} ${first === 1 ? "starts" : "start"} the new pod first`;
  return `${goingDown(exposure.outages)}${first > 0 ? `, and ${starts}` : ""}.`;
}

/** @type {(plan: PlanSummary, today: PlanSummary) => string} */
function duties(plan, today) {
  const placed = today.left_pending - plan.left_pending;
  const rescued = today.left_on_fatal_nodes - plan.left_on_fatal_nodes;
  return [
    placed > 0 && `It places ${counted(placed, "Pending pod")}.`,
    rescued > 0 && `It takes ${counted(rescued, "pod")} off fatal nodes.`,
    plan.left_pending > 0 && `It leaves ${counted(plan.left_pending, "pod")} Pending.`,
    plan.left_on_fatal_nodes > 0 && `It leaves ${counted(plan.left_on_fatal_nodes, "pod")} on fatal nodes.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @type {(plan: PlanSummary, summary: Summary) => string} */
function againstGreedy(plan, { baselines, plans }) {
  if (baselines.length === 0) return "";
  const { name, result } = [...baselines].sort(
    (a, b) => price.of(a.result) - price.of(b.result) || a.result.moves - b.result.moves,
  )[0];
  const [ours, theirs] = [price.of(plan), price.of(result)];
  const gap = theirs > 0 ? percent(Math.abs(ours / theirs - 1)) : figure(ours);
  const relation = same(ours, theirs) ? "the same as" : `${gap} ${ours < theirs ? "less" : "more"} than`;
  const shirks =
    result.left_pending > plan.left_pending || result.left_on_fatal_nodes > plan.left_on_fatal_nodes;
  const caveat = shirks ? " and leaves more pods Pending or on fatal nodes" : "";
  const cheaper =
    plans.length > 1 && ours > theirs && price.of(plans[1]) < theirs && !same(price.of(plans[1]), theirs);
  const aside = cheaper ? ` Plan 1 undercuts that by ${percent(1 - price.of(plans[1]) / theirs)}.` : "";
  return `It costs ${relation} the cheapest greedy method (${name}), which takes ${counted(result.moves, "move")}${caveat}.${aside}`;
}

/** @type {(plan: PlanSummary, summary: Summary) => string} */
function againstBound(plan, summary) {
  const bound = summary.price_bound;
  if (!bound || plan.id === 0) return "";
  const excess = price.of(plan) / bound - 1;
  const gap = same(price.of(plan), bound)
    ? "meets that"
    : `is ${percent(excess, excess < 0.01 ? 2 : 1)} above`;
  const types = summary.plans.some((each) => each.purchase) ? ", with the types that may be bought" : "";
  return `No plan that places and rescues the same pods can cost less than ${money(bound, summary)}${types}; this one ${gap}.`;
}

/** @type {(measure: Measure, plan: PlanSummary, summary: Summary) => HTMLElement} */
function tile(measure, plan, summary) {
  const { meaning, of, sense } = measure;
  const [now, then] = [of(summary.plans[0]), of(plan)];
  const show = measure === price ? (/** @type {number} */ amount) => sum(amount, summary, now) : measure.show;
  const better = sense * (then - now) < 0;
  const change =
    show(now) === show(then)
      ? make("dd", "change", "as today")
      : make("dd", `change ${better ? "good" : "bad"}`, `${then < now ? "▼" : "▲"} from ${show(now)}`);
  return make(
    "div",
    { class: "tile", title: meaning },
    make("dt", "", labelOf(measure, summary)),
    make("dd", "value", show(then)),
    change,
  );
}

/**
 * What the selected plan saves and costs, in words.
 * @param {Run} run
 * @param {Selection} selection
 */
export function headline({ summary, today, front }, selection) {
  const title = make("h1", { id: "verdict", "aria-live": "polite" });
  const [first, second, tiles] = [make("p"), make("p"), make("dl", "tiles")];
  const shown = [
    price,
    nodes,
    utilization,
    hotNodes,
    risk,
    ...(today.exposure ? [outages, strandedByNode] : []),
  ];
  selection.follow(["choice"], () => {
    const { plan } = selection;
    fill(title, ...verdict(plan, today));
    first.textContent = `${againstToday(plan, summary)} ${overlap(plan)} ${harm(plan)} ${duties(plan, today)}`;
    second.textContent = `${againstGreedy(plan, summary)} ${againstBound(plan, summary)}`;
    fill(tiles, ...shown.map((measure) => tile(measure, plan, summary)));
  });
  const facts = [
    summary.folder,
    counted(today.nodes, "node"),
    counted(summary.pods, "pod"),
    counted(front.length, "verified plan"),
    summary.time && moment(summary.time),
  ];
  const words = make(
    "div",
    addsNodes(summary) ? "words long" : "words",
    make("p", "eyebrow", facts.filter(Boolean).join(" · ")),
    title,
    first,
    second,
  );
  const knees = kneesOf(summary);
  const terms = make(
    "small",
    "",
    knees !== "" && `A node is hot when its peak load is past the knee: ${knees}. `,
    "Risk is the mean chance that a pod's node fails.",
  );
  return make(
    "section",
    { id: "headline", class: "card" },
    words,
    priceBars(summary, selection),
    tiles,
    terms,
  );
}
