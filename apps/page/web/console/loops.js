import { make } from "../ui/dom.js";
import { button, card, notice, table } from "../ui/widgets.js";
import { counted, figure, moment, whole } from "../ui/wording.js";
import { messageOf } from "./api.js";
import { live } from "./live.js";
import { stateBadge } from "./records.js";
/** @import { Api, Loop, Round } from "./api.js" */

/** @typedef {(cluster: string, verb: "pause" | "resume") => void} Hold */

const hoursAMonth = 730;
const roundsShown = 15;

/** @type {(round: Round, hourly: number | null) => string} */
const amountIn = (round, hourly) =>
  hourly === null ? "" : figure(Math.round(1e6 * hourly * (round.relative_prices ? 1 : hoursAMonth)) / 1e6);

/** @param {Round} round */
const rowOf = (round) => [
  moment(round.time),
  round.cluster,
  stateBadge(round.state),
  amountIn(round, round.price),
  round.moved === null ? "" : whole(round.moved),
  amountIn(round, round.promised),
  amountIn(round, round.seen),
  round.reason,
];

/** @type {(loop: Loop, hold: Hold) => HTMLElement} */
function entryOf({ cluster, paused, stopped, moves_in_a_day: moves, warnings }, hold) {
  const state = paused ? "paused" : stopped === null ? "running" : "stopped";
  const words = make(
    "div",
    "",
    make("h3", "name", cluster, " ", stateBadge(state)),
    make("p", "lead", `${counted(moves, "move")} in the last day.`),
  );
  const act =
    state === "running"
      ? button("Pause", () => hold(cluster, "pause"))
      : button("Resume", () => hold(cluster, "resume"), "primary");
  return make(
    "article",
    "proposal",
    make("header", "", words, make("div", "tools", act)),
    stopped !== null && notice(`It has stopped itself: ${stopped}.`),
    ...warnings.map((warning) => notice(`${warning}.`)),
  );
}

/**
 * Each cluster's loop, to pause or resume, and the latest rounds.
 * @param {Api} api
 */
export function loops(api) {
  const said = make("p", { class: "decision", role: "status" });

  /** @type {(...choice: Parameters<Hold>) => Promise<void>} */
  async function hold(cluster, verb) {
    try {
      await api.call(`v1/loops/${encodeURIComponent(cluster)}/${verb}`, "POST");
      said.textContent = `The loop of ${cluster} is ${verb}d.`;
    } catch (error) {
      said.textContent = `Could not ${verb} the loop of ${cluster}: ${messageOf(error)}`;
    }
    view.refresh();
  }

  /** @returns {Promise<{loops: Loop[], rounds: Round[]}>} */
  const load = async () => ({
    ...(await api.call("v1/loops")),
    ...(await api.call(`v1/rounds?limit=${roundsShown}`)),
  });
  const header = ["Since", "Cluster", "Round", "#Price", "#Moves", "#Promised", "#Seen", "Why"];
  const view = live(load, ({ loops: all, rounds }) => [
    ...all.map((loop) => entryOf(loop, hold)),
    rounds.length > 0 ? table(header, rounds.map(rowOf)) : make("p", "lead", "There has been no round yet."),
  ]);
  const lead = "Real prices and savings are for a month. Seen is how far the price fell after a plan.";
  return card({ id: "loops", title: "Rounds", lead }, said, view.element);
}
