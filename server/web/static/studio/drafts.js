/** What has been typed and not saved. It lasts as long as the tab, whatever else is opened in it. */

import { query, world } from "./client.js";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{ base: number, original: Json, value: Json, from?: string }} Draft `from` is the scene that leads to a new one.
 */

const PREFIX = `draft ${world.id} `;

/** @param {string[]} address */
export function draftAt(address) {
  return /** @type {Draft | null} */ (JSON.parse(sessionStorage.getItem(PREFIX + query(address)) ?? "null"));
}

/**
 * @param {string[]} address
 * @param {Draft | null} draft
 */
export function keepDraft(address, draft) {
  const had = hasDraft(address);
  if (draft) sessionStorage.setItem(PREFIX + query(address), JSON.stringify(draft));
  else sessionStorage.removeItem(PREFIX + query(address));
  if (had !== Boolean(draft)) document.dispatchEvent(new Event("drafted"));
}

/** @param {string[]} address */
export function hasDraft(address) {
  return PREFIX + query(address) in sessionStorage;
}

/**
 * Equal as JSON, whatever the order of their keys.
 * @param {any} one
 * @param {any} other
 * @returns {boolean}
 */
export function same(one, other) {
  if (!(one && other && typeof one === "object" && typeof other === "object")) return (one ?? null) === (other ?? null);
  return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
}

let followsLink = false;
addEventListener("click", (event) => {
  followsLink = !event.defaultPrevented && event.target instanceof Element && Boolean(event.target.closest("a"));
});
addEventListener("beforeunload", (event) => {
  if (!followsLink && Object.keys(sessionStorage).some((key) => key.startsWith(PREFIX))) event.preventDefault();
});
