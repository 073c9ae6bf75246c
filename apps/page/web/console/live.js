import { fill, make } from "../ui/dom.js";
import { notice } from "../ui/widgets.js";
import { messageOf } from "./api.js";
/** @import { Child } from "../ui/dom.js" */

const pause = 3000;

/**
 * A view that asks again every few seconds while it can be seen. It is redrawn only when the answer changes, so
 * that it keeps its focus and its place.
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child[]} draw
 */
export function live(load, draw) {
  const [trouble, body] = [make("div", { role: "alert" }), make("div")];
  const element = make("div", "live", trouble, body);
  let shown = "";
  let turn = 0;
  let timer = 0;

  function poll() {
    if (element.offsetParent && !document.hidden) refresh();
    else timer = window.setTimeout(poll, pause);
  }

  async function refresh() {
    clearTimeout(timer);
    const mine = ++turn;
    try {
      const data = await load();
      if (mine !== turn) return;
      fill(trouble);
      const text = JSON.stringify(data);
      if (text !== shown) fill(body, ...draw(data));
      shown = text;
    } catch (error) {
      if (mine !== turn) return;
      fill(trouble, notice(`This could not be brought up to date: ${messageOf(error)}`));
    }
    timer = window.setTimeout(poll, pause);
  }
  refresh();
  return { element, refresh };
}
