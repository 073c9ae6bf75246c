import { make } from "../ui/dom.js";
import { notice } from "../ui/widgets.js";
import { messageOf } from "./api.js";
import { patch } from "./patch.js";
/** @import { Child } from "../ui/dom.js" */

const pause = 3000;

/**
 * A view that asks again every few seconds while it can be seen, and is patched to show the answer.
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child[]} draw
 */
export function live(load, draw) {
  const [trouble, body] = [make("div", { class: "trouble", role: "alert" }), make("div")];
  const element = make("div", "live", trouble, body);
  /** @type {Data | undefined} */
  let data;
  let turn = 0;
  let timer = 0;

  function poll() {
    clearTimeout(timer);
    if (element.offsetParent && !document.hidden) refresh();
    else timer = window.setTimeout(poll, pause);
  }

  /** From the last answer. */
  function redraw() {
    if (data !== undefined) patch(body, make("div", "", ...draw(data)));
  }

  async function refresh() {
    clearTimeout(timer);
    const mine = ++turn;
    const [answer] = await Promise.allSettled([load()]);
    if (mine !== turn) return;
    timer = window.setTimeout(poll, pause);
    if (answer.status === "fulfilled") data = answer.value;
    const complaint =
      answer.status === "rejected" &&
      notice(`This could not be brought up to date: ${messageOf(answer.reason)}.`);
    patch(trouble, make("div", "", complaint));
    redraw();
  }
  document.addEventListener("visibilitychange", poll);
  refresh();
  return { element, refresh, redraw };
}
