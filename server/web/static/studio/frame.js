/** What all of a world's pages have: its name, version and problems, and a notice of each save, with Undo. */

import { need } from "../dom.js";
import { announce, call, el, icon, onSaved } from "./client.js";

const notice = need("#notice", HTMLElement);
const SHOWN_MS = 9000;
let timer = 0;

/**
 * @param {string} text
 * @param {HTMLElement} [action]
 */
export function say(text, action) {
  const clear = () => notice.replaceChildren();
  const close = el("button", { class: "quiet", "aria-label": "Dismiss", onclick: clear }, icon("close"));
  notice.replaceChildren(el("span", {}, text), action ?? "", close);
  clearTimeout(timer);
  timer = setTimeout(() => notice.matches(":hover, :focus-within") || clear(), SHOWN_MS);
}

/** @param {unknown} error */
export function sayWhy(error) {
  say(error instanceof Error ? error.message : String(error));
  clearTimeout(timer);
}

onSaved((saved) => {
  need("#world-name", HTMLElement).textContent = saved.name;
  need("#world-version", HTMLElement).textContent = `version ${saved.version}`;
  const problems = need("#world-problems", HTMLElement);
  problems.hidden = saved.problems.length === 0;
  need("span", HTMLElement, problems).textContent = String(saved.problems.length);
  const [first, ...others] = saved.changes;
  if (!first) return say("Nothing has changed.");
  const undo = () => call("POST", `versions/${saved.version}/undo`).then(announce, sayWhy);
  const more = others.length ? `, with ${others.length} more change${others.length > 1 ? "s" : ""}` : "";
  say(`Saved: ${first.kind} ${first.name}${more}.`, el("button", { class: "quiet", onclick: undo }, "Undo"));
});

document.querySelector(".areas [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
