/** @import { Part } from "./part.js" */
/** @import { Roster } from "./types.js" */

const uuidBytes = 16;
const hex = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** @param {Uint8Array} bytes */
function spellUuid(bytes) {
  let text = "";
  bytes.forEach((byte, i) => (text += (i === 4 || i === 6 || i === 8 || i === 10 ? "-" : "") + hex[byte]));
  return text;
}

/**
 * The reverse of apps/page/roster_part.cpp.
 * @param {Part} part
 * @returns {Roster}
 */
export function readRoster(part) {
  /** @type {{names: string[], workloads: string[], owners: string[], other_uids: string[]}} */
  const { names, workloads, owners, other_uids: otherUids } = part.json();
  const workload = part.series();
  const home = part.changes();
  const terminating = part.column();
  const forms = part.column();
  const uuids = part.bytes();
  const counts = [0, 0, 0];
  const places = forms.map((form) => counts[form]++);

  /** @param {number} pod */
  function uid(pod) {
    if (forms[pod] === 0) return "";
    const at = places[pod];
    return forms[pod] === 1 ? spellUuid(uuids.subarray(at * uuidBytes, (at + 1) * uuidBytes)) : otherUids[at];
  }
  /** @param {(name: string) => boolean} matches */
  const matching = (matches) => workloads.map((name, i) => matches(name) || matches(owners[i]));
  return { names, workloads, owners, workload, home, terminating, uid, matching };
}
