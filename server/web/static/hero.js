/** The creator, growth and pack pages: one form, redrawn in place. Without this script it reloads instead. */

import { need, swap } from "./dom.js";
import { post, UNREACHABLE } from "./post.js";

const form = need("#live", HTMLFormElement);
let latest = 0;
let sending = false;
/** The groups that a search opened, which close again when it is cleared. @type {Set<string>} */
const searched = new Set();

/** @param {HTMLElement} button */
async function send(button) {
  const number = ++latest;
  const slow = "slow" in button.dataset;
  sending = button.id !== "redraw";
  button.toggleAttribute("aria-busy", slow);
  document.body.toggleAttribute("data-redrawing", true);
  try {
    const response = await post(form, button, "text/html");
    if (response.redirected) return location.assign(response.url);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelector("#live");
    if (number !== latest) return;
    if (!fresh) return say(page.querySelector("[role=alert]")?.textContent ?? UNREACHABLE);
    if (!slow) keepTyping(fresh);
    for (const field of fresh.querySelectorAll(".search")) field.removeAttribute("hidden");
    // The server's word on each choice is final, so nothing that was ticked meanwhile is kept.
    for (const field of form.querySelectorAll("select, [type=checkbox], [type=radio]")) {
      const isAsDrawn = field instanceof HTMLInputElement && field.checked === field.defaultChecked;
      if (!isAsDrawn) field.setAttribute("data-settled", "yes");
    }
    swap(form, fresh);
    filter();
  } catch {
    say(UNREACHABLE);
  } finally {
    sending = false;
    button.removeAttribute("aria-busy");
    if (number === latest) document.body.removeAttribute("data-redrawing");
  }
}

/** What is being typed while a redraw is on its way must not be replaced by what was sent. @param {Element} fresh */
function keepTyping(fresh) {
  const typed = "#hero-name, [name='plan.description'], [data-typed], .search, textarea:focus, [type=number]:focus";
  for (const field of form.querySelectorAll(typed)) {
    const twin = fresh.querySelector(field.matches(".search") ? ".search" : `[name="${field.getAttribute("name")}"]`);
    if (field.matches(".search") || "redrawn" in form.dataset) twin?.replaceWith(field.cloneNode(true));
  }
}

/** @param {string} text */
function say(text) {
  need("#news", HTMLElement).textContent = text;
}

function filter() {
  const field = form.querySelector(".search");
  const wanted = field instanceof HTMLInputElement ? field.value.toLowerCase().split(/\s+/).filter(Boolean) : [];
  for (const group of form.querySelectorAll("details.found:not(.apart)")) {
    const rows = [...group.querySelectorAll("li")];
    for (const row of rows) row.hidden = !wanted.every((word) => row.textContent?.toLowerCase().includes(word));
    group.toggleAttribute("hidden", rows.every((row) => row.hidden));
    if (wanted.length && !group.hasAttribute("open")) searched.add(group.id);
    if (wanted.length || searched.delete(group.id)) group.toggleAttribute("open", wanted.length > 0);
  }
}

for (const field of form.querySelectorAll(".search")) field.removeAttribute("hidden");
form.addEventListener("input", ({ target }) => target instanceof Element && target.matches(".search") && filter());
form.addEventListener("keydown", (event) => {
  // Enter in a field would press the form's first button, which may learn or sell something.
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
});
form.addEventListener("change", ({ target }) => {
  const isChoice = target instanceof Element && target.matches("select, [data-redraws], input:not(.search, #hero-name)");
  if (isChoice && "redrawn" in form.dataset) send(need("#redraw", HTMLElement));
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter && !sending) send(event.submitter);
});
