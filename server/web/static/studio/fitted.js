/** What had to give for a library's entries to fit this world. The library and Hob both show it. */

import { el, icon } from "./client.js";

/**
 * @typedef {{ adapted: { text: string, names: string[] }[], refused: { name: string, cause: string }[] }} Fitted
 */

const NAMED = 4;

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/**
 * @param {string} title
 * @param {boolean} open
 * @param {Node} body
 */
export function folded(title, open, body) {
  return el("details", { class: "folded", open }, el("summary", {}, title, icon("chevron")), body);
}

/** @param {string[]} names */
function some(names) {
  const rest = names.length - NAMED;
  return rest > 1 ? `${names.slice(0, NAMED).join(", ")} and ${rest} more` : names.join(", ");
}

/**
 * @param {Fitted} fitted
 * @returns {HTMLElement[]}
 */
export function fittings({ adapted, refused }) {
  const causes = refused.map(({ name, cause }) => el("li", {}, el("strong", {}, name), `: ${cause}.`));
  const notes = adapted.map(({ text, names }) => el("li", {}, text, " ", el("small", {}, some(names))));
  const lists = [
    causes.length && folded(`${causes.length} cannot be added`, causes.length <= 5, el("ul", { class: "alert" }, ...causes)),
    notes.length && folded(`${counted(notes.length, "adaptation")} to fit this world`, notes.length <= 5, el("ul", {}, ...notes)),
  ];
  return lists.filter((list) => list !== 0);
}
