// The address ends in #PLACE?QUERY. The place is a section of the report or a tab of the console. Being after the #,
// the query works in a file, and is never sent to a server.

export const place = () => location.hash.slice(1).split("?")[0];

export const query = (url = location.href) => new URLSearchParams(new URL(url).hash.replace(/^[^?]*/, ""));

/**
 * Changes some keys of the query, and removes those that are empty. It adds no step to the history.
 * @param {Record<string, string>} changes
 */
export function amendQuery(changes) {
  const all = query();
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") all.delete(key);
    else all.set(key, value);
  }
  const text = `${all}`.replaceAll("%3A", ":").replaceAll("%2C", ",");
  if (`${all}` !== `${query()}`) history.replaceState(null, "", `#${place()}${text && "?"}${text}`);
}
