/** A question in a dialog, and links to places in the world. */

import { el, query, world } from "./client.js";

/**
 * Gives the label of the button that was pressed, or "" if it was closed.
 * @param {string} title
 * @param {(Node | false)[]} body
 * @param {Record<string, string>} buttons Each one's class, by its label.
 * @returns {Promise<string>}
 */
export function ask(title, body, buttons) {
  const choices = Object.entries(buttons).map(([label, kind]) => el("button", { class: kind, value: label }, label));
  choices.at(-1)?.setAttribute("autofocus", "");
  const dialog = show(title, el("div", { class: "body" }, ...body), el("form", { method: "dialog", class: "row" }, ...choices));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

/**
 * @param {string} title
 * @param {Node[]} parts
 */
export function show(title, ...parts) {
  const dialog = el("dialog", { class: "card asking", "aria-label": title }, el("h2", {}, title), ...parts);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {import("./client.js").Flaw[]} flaws */
export function flawList(flaws) {
  const items = flaws.map(({ path, where, cause }) =>
    el("li", {}, el("a", { href: `/studio/worlds/${world.id}?${query(path)}` }, where), cause),
  );
  return el("ul", { class: "flaws" }, ...items);
}
