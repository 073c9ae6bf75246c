import { labelOf, measures, newNodes } from "../data/measures.js";
import { fill, make } from "../ui/dom.js";
/** @import { Selection } from "../data/selection.js" */
/** @import { PlanSummary, Summary } from "../data/types.js" */

const reach = { mouse: 18, finger: 32 };

/** A box beside the pointer, which stays inside the window. */
export function tooltip() {
  const element = make("div", { class: "tooltip", hidden: "" });
  return {
    element,
    hide: () => (element.hidden = true),
    /** @type {(event: MouseEvent, title: string, facts: string[][]) => void} */
    show({ clientX, clientY }, title, facts) {
      const pairs = facts.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
      fill(element, make("strong", "", title), make("dl", "", ...pairs));
      element.hidden = false;
      const { offsetWidth: width, offsetHeight: height } = element;
      element.style.left = `${clientX + width + 32 < innerWidth ? clientX + 16 : clientX - width - 16}px`;
      element.style.top = `${Math.min(clientY + 12, innerHeight - height - 8)}px`;
    },
  };
}

/**
 * Lets the nearest plan be hovered and picked, so that a finger need not hit a mark exactly.
 * @param {HTMLElement} holder
 * @param {Selection} selection
 * @param {Summary} summary
 * @param {PlanSummary[]} plans
 * @param {(plan: PlanSummary, x: number, y: number) => number} distance In pixels.
 * @returns The tooltip, for the caller to place.
 */
export function pointAtPlans(holder, selection, summary, plans, distance) {
  const tip = tooltip();

  /** @type {(event: MouseEvent, within: number) => PlanSummary | null} */
  function nearest(event, within) {
    if (event.target instanceof Element && event.target.closest(".brush")) return null;
    const { left, top } = holder.getBoundingClientRect();
    const distances = plans.map((plan) => distance(plan, event.clientX - left, event.clientY - top));
    const least = Math.min(...distances);
    return least <= within ? plans[distances.indexOf(least)] : null;
  }

  holder.addEventListener("pointermove", (event) => {
    const plan = event.buttons === 0 ? nearest(event, reach.mouse) : null;
    selection.hover(plan);
    holder.classList.toggle("pointing", plan !== null);
    if (!plan) return tip.hide();
    const facts = [...measures, ...(plan.purchase ? [newNodes] : [])].map((measure) => [
      labelOf(measure, summary),
      measure.show(measure.of(plan)),
    ]);
    return tip.show(event, plan.id === 0 ? "Today" : `Plan ${plan.id}`, facts);
  });
  holder.addEventListener("pointerleave", () => {
    selection.hover(null);
    tip.hide();
  });
  holder.addEventListener("click", (event) => {
    const plan = nearest(event, event.pointerType === "touch" ? reach.finger : reach.mouse);
    if (plan) selection.pick(plan);
  });
  return tip.element;
}

/**
 * Gives each plan's mark the classes of its state.
 * @param {d3.Selection<PlanSummary>} marks
 * @param {Selection} selection
 */
export function dimOutsiders(marks, selection) {
  marks.classed("out", (plan) => !selection.admits(plan));
}
