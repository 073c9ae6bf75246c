import { objectives } from "./measures.js";
/** @import { Selection } from "./selection.js" */
/** @import { Summary } from "./types.js" */

/** @param {string} word */
function quoted(word) {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * An option with its value, which must not be taken for another option.
 * @param {string} name
 * @param {string} value
 */
export function option(name, value) {
  return value.startsWith("-") ? [`${name}=${value}`] : [name, value];
}

/**
 * A line for a POSIX shell.
 * @param {string} command
 * @param {Summary} summary
 * @param {string[]} options
 */
export function commandLine(command, { folder }, options) {
  return ["stowage", command, folder.startsWith("-") ? `./${folder}` : folder, ...options]
    .map(quoted)
    .join(" ");
}

/**
 * @param {Summary} summary
 * @param {number} id
 */
export function exportCommand(summary, id) {
  return commandLine("choose", summary, ["--id", `${id}`, "-o", "plan.json"]);
}

/**
 * The command that makes the same choice on the same grounds.
 * @param {Summary} summary
 * @param {Selection} selection
 */
export function chooseCommand(summary, { byId, plan, strategy, weights, maxMoves }) {
  if (byId) return exportCommand(summary, plan.id);
  const terms = objectives.filter(({ key }) => weights[key] > 0).map(({ key }) => `${key}=${weights[key]}`);
  return commandLine("choose", summary, [
    ...(strategy === null ? ["--weights", terms.join(",")] : option("--strategy", strategy)),
    ...(maxMoves === null ? [] : ["--max-moves", `${maxMoves}`]),
    "-o",
    "plan.json",
  ]);
}
