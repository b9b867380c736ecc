/** A text box with a list under it, as the ARIA combobox pattern has it. */

import { el } from "../client.js";
import { uniqueId } from "./parts.js";

/** @import { Option } from "./parts.js" */

const SHOWN = 50;

/** Those with every word of `text`, best first. @param {Option[]} options @param {string} text */
export function matching(options, text) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return options;
  const words = wanted.split(/\s+/);
  const rank = (/** @type {Option} */ [, name]) => (name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2);
  return options
    .filter((option) => words.every((word) => option.join(" ").toLowerCase().includes(word)))
    .sort((one, other) => rank(one) - rank(other));
}

/**
 * @param {HTMLInputElement} input
 * @param {{ find: (typed: string) => Option[], pick: (option: Option) => unknown, closed?: boolean, hint?: string }} source
 *   `closed` if only an option will do, so that Enter takes the best match. `hint` is added when none is found.
 */
export function suggesting(input, { find, pick, closed = false, hint = "" }) {
  const list = el("div", { class: "suggestions", role: "listbox", id: uniqueId(), "aria-label": "Suggestions", tabindex: -1, hidden: true });
  const element = el("div", { class: "combo" }, input, list);
  /** @type {Option[]} */
  let shown = [];
  let active = -1;

  function close() {
    list.hidden = true;
    list.replaceChildren();
    shown = [];
    input.setAttribute("aria-expanded", "false");
    input.removeAttribute("aria-activedescendant");
  }

  /** @param {number} index */
  function highlight(index) {
    list.children[active]?.setAttribute("aria-selected", "false");
    active = index;
    const row = shown[index] && list.children[index];
    if (!row) return input.removeAttribute("aria-activedescendant");
    row.setAttribute("aria-selected", "true");
    row.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", row.id);
  }

  /** @param {Option} option */
  function take(option) {
    close();
    pick(option);
  }

  function open(typed = "") {
    const found = find(typed);
    if (!found.length && !closed) return close();
    shown = found.slice(0, SHOWN);
    const rows = shown.map((option, index) =>
      el("div", { role: "option", id: `${list.id}-${index}`, onclick: () => take(option) }, option[1], " ", el("small", {}, option[2])),
    );
    const rest = found.length - shown.length;
    const note = rest ? `Type to search ${rest.toLocaleString()} more.` : found.length ? "" : `${typed ? "Nothing matches." : "There are none to pick from."} ${hint}`.trim();
    list.replaceChildren(...rows, ...(note ? [el("p", { class: "fine" }, note)] : []));
    list.hidden = false;
    list.style.left = "0";
    const edge = (input.closest(".entry-form") ?? document.body).getBoundingClientRect().right;
    list.style.left = `${Math.min(0, edge - list.getBoundingClientRect().right)}px`;
    input.setAttribute("aria-expanded", "true");
    highlight(closed && typed ? 0 : -1);
  }

  for (const [name, value] of Object.entries({ role: "combobox", "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": "false", autocomplete: "off" })) {
    input.setAttribute(name, value);
  }
  input.addEventListener("click", () => open());
  input.addEventListener("input", () => open(input.value));
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const option = shown[active];
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (list.hidden) open();
      if (shown.length) highlight(event.key === "ArrowDown" ? (active + 1) % shown.length : (active < 1 ? shown.length : active) - 1);
    } else if (event.key === "Enter" && option) take(option);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  return { element, open, close };
}
