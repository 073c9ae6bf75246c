import { make } from "../ui/dom.js";
import { badge, button } from "../ui/widgets.js";
import { messageOf, statusOf } from "./api.js";
/** @import { Api } from "./api.js" */

const pause = 1500;
const patienceSeconds = 4;

/**
 * The reader's role, and a way to leave it.
 * @param {Api} api
 */
export function roleOf({ isOperator, hasToken }) {
  const role = isOperator ? "an operator" : "a client";
  if (!hasToken) return [badge("Operator, as the service has no tokens", "plain")];
  return [badge(`Signed in as ${role}`, "plain"), button("Sign out", () => location.reload())];
}

/**
 * A banner that tells within seconds when the service has stopped or hangs, and goes when it is back.
 * @param {Api} api
 */
export function presence(api) {
  const banner = make("div", { id: "presence", role: "alert" });
  let heard = new Date();

  /** @param {unknown} error */
  function complaintOf(error) {
    if (statusOf(error) === 401)
      return "The service no longer knows your token. Reload the page to sign in again.";
    const since = `${heard.toISOString().slice(11, 19)} UTC`;
    return `Out of touch since ${since}: ${messageOf(error)}. What you see may be out of date. Still trying.`;
  }

  async function ask() {
    const complaint = await api.learnRole(patienceSeconds).then(() => "", complaintOf);
    if (complaint === "") heard = new Date();
    if (banner.textContent !== complaint) banner.textContent = complaint;
    setTimeout(ask, pause);
  }
  setTimeout(ask, pause);
  return banner;
}
