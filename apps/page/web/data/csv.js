/**
 * An apostrophe keeps a spreadsheet from taking the text for a formula.
 * @param {string} text
 */
function field(text) {
  const guarded = /^[\s\u200b]*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;|\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** @param {string[][]} rows */
export function csvText(rows) {
  return rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
}
