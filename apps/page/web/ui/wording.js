// Numbers as people read them. The page is in English whatever the browser's language.

const formats = Array.from(
  { length: 9 },
  (_, decimals) => new Intl.NumberFormat("en", { maximumFractionDigits: decimals, signDisplay: "negative" }),
);

/** @param {number} value */
export function whole(value) {
  return formats[0].format(value);
}

/**
 * With the decimals that give `largest` about four significant digits.
 * @type {(value: number, largest: number) => string}
 */
export function figureBeside(value, largest) {
  const decimals = 3 - Math.floor(Math.log10(Math.abs(largest) || 1));
  return formats[Math.max(0, Math.min(formats.length - 1, decimals))].format(value);
}

/** @param {number} value */
export const figure = (value) => figureBeside(value, value);

/**
 * As money_beside in apps/text/money.cpp.
 * @type {(amount: number, largest: number) => string}
 */
export function sumOfMoney(amount, largest) {
  if (largest !== 0 && Math.abs(largest) < 0.1) return figureBeside(amount, largest);
  return Math.abs(largest) < 100 ? (Math.round(100 * amount) / 100 + 0).toFixed(2) : whole(amount);
}

/** @param {string[]} names */
export const allOf = (names) => new Intl.ListFormat("en-GB").format(names);

/**
 * "a, b and 3 more".
 * @param {(string | number)[]} named
 * @param {number} count
 */
export const someOf = (named, count) =>
  named.join(", ") + (count > named.length ? ` and ${whole(count - named.length)} more` : "");

/** @param {number} share */
export function percent(share, decimals = 1) {
  return `${formats[decimals].format(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} change
 * @param {(value: number) => string} show
 */
export function withSign(change, show) {
  return `${change < 0 ? "−" : "+"}${show(Math.abs(change))}`;
}

/**
 * "1–3, 7" for rising numbers.
 * @param {number[]} numbers
 */
export function ranges(numbers) {
  const all = new Set(numbers);
  const lasts = numbers.filter((each) => !all.has(each + 1));
  return numbers
    .filter((each) => !all.has(each - 1))
    .map((first, i) => (first === lasts[i] ? `${first}` : `${first}–${lasts[i]}`))
    .join(", ");
}

/**
 * Which comes first in a move: the new pod's start, or the old one's stop.
 * @param {boolean} isRunning
 * @param {boolean} startsFirst
 */
export function orderOf(isRunning, startsFirst) {
  if (!isRunning) return "";
  return startsFirst ? "Starts first" : "Stops first";
}

/** @param {number} count Of workloads. */
export function goingDown(count) {
  return count === 0
    ? "No workload goes down"
    : `${counted(count, "workload")} ${count === 1 ? "goes" : "go"} down`;
}

/**
 * As rough_time in apps/text/wording.cpp.
 * @param {number} hours
 */
export function roughTime(hours) {
  if (hours < 1.5) return counted(Math.max(1, Math.round(60 * hours)), "minute");
  return hours < 48 ? `${formats[1].format(hours)} hours` : `${whole(hours / 24)} days`;
}

/**
 * "m6a.large in us-east-1a, in the pool web, spot".
 * @param {string} zone
 * @param {{type: string, spot: boolean, estimated: boolean}} order
 * @param {string} pool Left out when it only repeats the type.
 */
export function kindOfNode(zone, { type, spot, estimated }, pool = type) {
  return [
    zone ? `${type} in ${zone}` : type,
    pool !== type && `in the pool ${pool}`,
    spot && "spot",
    estimated && "allocatable is an estimate",
  ]
    .filter(Boolean)
    .join(", ");
}

/** @param {string} time In ISO 8601 and UTC. */
export function moment(time) {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}
