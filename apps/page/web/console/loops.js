import { make } from "../ui/dom.js";
import { card, notice } from "../ui/widgets.js";
import { counted, figure, moment, whole } from "../ui/wording.js";
import { action, Results } from "./actions.js";
import { live } from "./live.js";
import { facts, keyedTable, stateBadge } from "./parts.js";
/** @import { Api, Loop, Round } from "./api.js" */

const hoursAMonth = 730;
const roundsShown = 15;
const plansSummed = 200;

/** @type {(round: Round, hourly: number | null) => string} */
const amountIn = (round, hourly) =>
  hourly === null ? "" : figure(Math.round(1e6 * hourly * (round.relative_prices ? 1 : hoursAMonth)) / 1e6);

/** @param {Round} round */
const rowOf = (round) => ({
  key: `${round.cluster} ${round.time}`,
  cells: [
    moment(round.time),
    round.cluster,
    stateBadge(round.state),
    round.plan === null ? "" : `${round.plan}`,
    amountIn(round, round.price),
    round.moved === null ? "" : whole(round.moved),
    amountIn(round, round.promised),
    amountIn(round, round.seen),
  ],
  below: make("p", "lead", round.reason),
});

/** @type {(loop: Loop, planned: Round[]) => HTMLElement} `planned` are its latest rounds that made a plan. */
function savingsOf({ round, moves_in_a_day: moves }, planned) {
  if (!round) return facts([]);
  const unit = round.relative_prices ? "in relative units" : "a month";
  const applied = planned.filter(
    (each) => each.moved !== null && each.relative_prices === round.relative_prices,
  );
  /** @param {"promised" | "seen"} key */
  const sum = (key) =>
    amountIn(
      round,
      applied.reduce((total, each) => total + (each[key] ?? 0), 0),
    );
  const first = applied.at(-1);
  const saved =
    first &&
    `${sum("seen")} ${unit}, of ${sum("promised")} promised by ${counted(applied.length, "plan")} since ${moment(first.time)}`;
  const isOnOffer = ["advised", "waiting", "applying"].includes(round.state) && (round.promised ?? 0) > 1e-6;
  return facts([
    ["Price", round.price > 0 && `${amountIn(round, round.price)} ${unit}, at the last round`],
    ["Saving on offer", isOnOffer && `${amountIn(round, round.promised)} ${unit}`],
    ["Saving seen", saved ?? "No plan has been applied yet."],
    ["Moves", `${whole(moves)} in the last day`],
  ]);
}

/**
 * Each cluster's loop, with its savings, to pause or resume, and the latest rounds.
 * @param {Api} api
 */
export function loops(api) {
  /** @type {Results} */
  const results = new Results(() => view);

  /** @type {(cluster: string, verb: "pause" | "resume") => Promise<void>} */
  const hold = (cluster, verb) =>
    results.attempt(`the loop of ${cluster}`, verb, async () => {
      await api.call(`v1/loops/${encodeURIComponent(cluster)}/${verb}`, { method: "POST" });
      return `You ${verb}d the loop of ${cluster}.`;
    });

  /** @param {{loop: Loop, planned: Round[]}} entry */
  function entryOf({ loop, planned }) {
    const { cluster, paused, stopped, warnings } = loop;
    const state = paused ? "paused" : stopped === null ? "running" : "stopped";
    const act =
      state === "running"
        ? action("Pause", () => hold(cluster, "pause"))
        : action("Resume", () => hold(cluster, "resume"), { class: "primary" });
    const title = make("h3", "name", cluster, " ", stateBadge(state));
    return make(
      "article",
      { class: "proposal", "data-key": cluster },
      make("header", "", title, make("div", "tools", api.isOperator && act)),
      results.lineFor(`the loop of ${cluster}`),
      savingsOf(loop, planned),
      stopped !== null && notice(`It has stopped itself: ${stopped}.`),
      ...warnings.map((warning) => notice(`${warning}.`)),
    );
  }

  /** @type {(query: Record<string, string>) => Promise<Round[]>} */
  const roundsOf = async (query) => (await api.call(`v1/rounds?${new URLSearchParams(query)}`)).rounds;

  async function load() {
    /** @type {{loops: Loop[]}} */
    const { loops: all } = await api.call("v1/loops");
    const entries = all.map(async (loop) => ({
      loop,
      planned: await roundsOf({ cluster: loop.cluster, with_plan: "true", limit: `${plansSummed}` }),
    }));
    return { entries: await Promise.all(entries), rounds: await roundsOf({ limit: `${roundsShown}` }) };
  }

  const header = ["Since", "Cluster", "Round", "#Plan", "#Price", "#Moves", "#Promised", "#Seen"];
  const view = live(load, ({ entries, rounds }) => [
    ...entries.map(entryOf),
    rounds.length > 0
      ? keyedTable(header, rounds.map(rowOf))
      : make("p", "lead", "There has been no round yet."),
  ]);
  const lead =
    "Real prices and savings are for a month. Promised is a plan's saving, and seen is how far the price then fell.";
  return card({ id: "loops", title: "Rounds and savings", lead }, view.element);
}
