import { isWithinLimits } from "../data/choose.js";
import { chooseCommand } from "../data/commands.js";
import { money, objectives } from "../data/measures.js";
import { planFile } from "../data/plan_file.js";
import { largestLimit } from "../data/query.js";
import { download, fill, make } from "../ui/dom.js";
import { onSlide } from "../ui/slider.js";
import { button, card, copyable } from "../ui/widgets.js";
import { counted, figure, percent } from "../ui/wording.js";
import { glance } from "./glance.js";
/** @import { ObjectiveMeasure } from "../data/measures.js" */
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */

const usualTop = 5;
const sliderSteps = 50;

/** @type {(run: Run, selection: Selection) => HTMLElement} */
function presets({ summary }, selection) {
  const buttons = summary.strategies.map(({ name, weights }) => {
    const preset = button(name, () => selection.weigh(weights, name));
    selection.follow(
      ["choice"],
      () => (preset.ariaPressed = `${!selection.byId && selection.strategy === name}`),
    );
    return preset;
  });
  return make("div", { class: "presets", role: "group", "aria-label": "Strategies" }, ...buttons);
}

/** @type {(measure: ObjectiveMeasure, run: Run, selection: Selection) => HTMLElement} */
function weightSlider({ key, label, meaning }, { summary }, selection) {
  const input = make("input", { type: "range", id: `weight-${key}`, min: "0" });
  const value = make("span", "number");
  onSlide(input, () => selection.weigh({ ...selection.weights, [key]: input.valueAsNumber }, null));
  selection.follow(["choice"], () => {
    // A strategy's or an address's weights stay exact, even between the slider's steps, and may need a longer scale.
    const top = Math.ceil(Math.max(1e-9, ...Object.values(selection.weights)) / usualTop) * usualTop;
    if (selection.strategy !== null || top > Number(input.max))
      Object.assign(input, { max: top, step: top / sliderSteps });
    input.value = `${selection.weights[key]}`;
    value.textContent = selection.isSteady ? "–" : figure(selection.weights[key]);
  });
  const aside = summary.constant.includes(key) ? "constant" : key === label.toLowerCase() ? "" : key;
  const name = make("label", { for: input.id, title: meaning }, label, " ", make("small", "", aside));
  return make("div", "slider", name, value, input);
}

/** @type {(run: Run, selection: Selection) => HTMLElement} */
function moveLimit({ summary }, selection) {
  const most = Math.max(...summary.plans.map((plan) => plan.moves));
  const slider = make("input", {
    type: "range",
    min: "0",
    max: `${most}`,
    "aria-label": "Limit on moves",
  });
  const box = make("input", {
    type: "number",
    id: "max-moves",
    min: "0",
    max: `${largestLimit}`,
    placeholder: `${summary.limits.moves ?? "any"}`,
  });
  const isAny = () => slider.valueAsNumber === most && summary.limits.moves === null;
  onSlide(slider, () => selection.limit(isAny() ? null : slider.valueAsNumber));
  box.addEventListener(
    "input",
    () => box.reportValidity() && selection.limit(box.value === "" ? null : box.valueAsNumber),
  );
  selection.follow(["choice"], () => {
    slider.value = `${Math.min(most, selection.moveLimit)}`;
    if (box.valueAsNumber !== selection.maxMoves) box.value = `${selection.maxMoves ?? ""}`;
  });
  return make("div", "slider limit", make("label", { for: box.id }, "Most moves"), box, slider);
}

/** @type {(run: Run, selection: Selection) => string} */
function remark({ summary, front }, { hasWeights, byId, plan, maxMoves, wasLimitRaised }) {
  if (!hasWeights) return "One weight at least must be above 0. Until then, no plan is chosen anew.";
  if (byId) {
    const raised = wasLimitRaised ? ", and the limit on moves was raised to admit it" : "";
    const outside = summary.limits.met[plan.id] ? "" : " It is outside the run's limits.";
    return `Picked by hand${raised}.${outside} A slider or a strategy chooses by weights again.`;
  }
  if (plan.id > 0) return "";
  if (front.length === 0) return "The run has no plans.";
  if (front.some((each) => isWithinLimits(summary, each, maxMoves))) return "No plan is worth its moves.";
  return summary.limits.objectives.length > 0
    ? "No plan is within the limits."
    : `No plan has at most ${counted(maxMoves ?? summary.limits.moves ?? 0, "move")}.`;
}

/**
 * What bears on the choice, and has no control.
 * @type {(run: Run, selection: Selection) => HTMLElement}
 */
function fixedTerms({ summary }, selection) {
  const { steady, limits } = summary;
  const note = make("small", { id: "terms" });
  const rates =
    `Steady has fixed rates in place of weights. A move must save ${money(steady.move, summary)} besides its loss, a unit of ` +
    `hot spots ${money(steady.hot_spot, summary)}, and a plan must gain ${percent(steady.margin)} of the price. ` +
    "Moving any weight leaves steady. ";
  const limited = limits.objectives.length > 0 ? `The run's limits are ${limits.objectives.join(", ")}.` : "";
  selection.follow(["choice"], () => {
    note.textContent = (selection.isSteady ? rates : "") + limited;
    note.hidden = note.textContent === "";
  });
  return note;
}

/** @type {(run: Run, selection: Selection) => HTMLElement} */
function outcome(run, selection) {
  const said = make("p", { class: "remark", role: "status" });
  const command = make("code", { id: "command" });
  const save = button("", () => saveAs(selection.plan.id), "primary");
  /** @param {number} id */
  const saveAs = async (id) => download(`plan-${id}.json`, await planFile(run, id), "application/json");
  selection.follow(["choice"], () => {
    const { id } = selection.plan;
    said.textContent = remark(run, selection);
    said.classList.toggle("plain", selection.byId && selection.hasWeights);
    // A box for each word keeps a line from breaking after an option's dashes.
    const words = chooseCommand(run.summary, selection).split(" ");
    fill(command, ...words.flatMap((word) => [" ", make("span", "word", word)]).slice(1));
    save.disabled = !run.hasDetails(id);
    save.textContent = save.disabled ? `Use the command for plan ${id}` : `Download plan ${id}`;
  });
  return make("div", "outcome", save, copyable(command), said);
}

/**
 * The weights, the limit on moves, and the ways to take the plan away.
 * @param {Run} run
 * @param {Selection} selection
 */
export function controls(run, selection) {
  const sliders = objectives.map((measure) => weightSlider(measure, run, selection));
  return card(
    { id: "controls", title: "What matters to you" },
    glance(run, selection),
    presets(run, selection),
    fixedTerms(run, selection),
    make("div", "sliders", ...sliders, moveLimit(run, selection)),
    outcome(run, selection),
  );
}
