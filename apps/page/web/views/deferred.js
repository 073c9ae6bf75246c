import { exportCommand } from "../data/commands.js";
import { ownTurn } from "../data/turns.js";
import { fill, make } from "../ui/dom.js";
import { copyable, notice } from "../ui/widgets.js";
/** @import { Run } from "../data/run.js" */
/** @import { Selection } from "../data/selection.js" */

/** In milliseconds. A slider that is being dragged changes the plan more often than this. */
const rest = 120;

/** @type {(run: Run, id: number) => HTMLElement} */
export const leftOut = (run, id) =>
  notice(
    make("p", "", `The details of plan ${id} were left out to keep this page small. This writes the plan:`),
    copyable(make("code", "", exportCommand(run.summary, id))),
  );

/**
 * Wraps a view of the selected plan's details, which is redrawn only once the choice has come to rest.
 * @template Data
 * @param {Run} run
 * @param {Selection} selection
 * @param {HTMLElement} content
 * @param {(id: number) => Promise<Data>} load
 * @param {(data: Data, id: number) => void} show
 */
export function deferred(run, selection, content, load, show) {
  const message = make("div");
  const element = make("div", "deferred", message, content);
  let wanted = -1;
  let timer = 0;

  /** @param {number} id */
  async function update(id) {
    const data = run.hasDetails(id) ? await load(id) : null;
    await ownTurn();
    if (id !== wanted) return;
    fill(message, data === null && leftOut(run, id));
    content.hidden = data === null;
    if (data !== null) show(data, id);
    element.ariaBusy = "false";
  }

  selection.follow(["choice"], () => {
    if (selection.plan.id === wanted) return;
    wanted = selection.plan.id;
    element.ariaBusy = "true";
    clearTimeout(timer);
    timer = window.setTimeout(() => update(wanted), rest);
  });
  return element;
}
