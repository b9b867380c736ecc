/** Controls for one typed value. */

import { el, world } from "../client.js";
import { edited, optionsOf, slug, tellOfEdit, wordsIn } from "./parts.js";
import { matching, suggesting } from "./suggest.js";

/** @import { Control, Option, Scope, Spec } from "./parts.js" */

const UNITS = ["round", "second", "minute", "hour", "day"];
const AS_CODE = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

/** @param {Spec} spec @param {string} shown @param {Record<string, string | number | undefined>} [more] */
function box(spec, shown, more) {
  const placeholder = spec.none ?? (typeof spec.default === "object" ? undefined : spec.default);
  const input = el("input", { type: "text", placeholder, ...more });
  input.value = shown;
  input.addEventListener("input", () => edited(input));
  return input;
}

/** @param {HTMLInputElement} input @param {Spec} spec @param {Scope} scope */
function withSuggestions(input, spec, scope) {
  if (!spec.suggest) return input;
  const pick = (/** @type {Option} */ [value]) => {
    input.value = value;
    edited(input);
  };
  return suggesting(input, { find: (typed) => matching(optionsOf(spec, scope), typed), pick }).element;
}

/** What was typed, as an id if it has to be one. @param {Spec} spec @param {string} typed */
export const asWord = (spec, typed) => (spec.is_id && !/^[a-z][a-z0-9_]*$/.test(typed) && slug(typed)) || typed.trim();

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function text(spec, value, scope) {
  const input = box(spec, value ?? "", spec.is_id ? AS_CODE : {});
  // A box of one line drops line breaks, which is no edit.
  const read = () => (input.value === String(value).replace(/[\r\n]/g, "") ? value : asWord(spec, input.value) || undefined);
  input.addEventListener("change", () => {
    if (spec.is_id) input.value = read() ?? "";
  });
  return { element: withSuggestions(input, spec, scope), input, read };
}

/** @type {Scope["make"]} */
export const anId = (spec, value, scope) => text({ ...spec, is_id: true }, value, scope);

/** @param {Spec} _ @param {any} value @returns {Control} */
export function prose(_, value) {
  const input = el("textarea", { rows: 2, oninput: tellOfEdit });
  input.value = value ?? "";
  return { element: input, input, read: () => (input.value === value?.replace(/\r\n?/g, "\n") ? value : input.value.trim() || undefined) };
}

/** @param {Spec} spec @param {any} value @returns {Control} */
export function number(spec, value) {
  const input = box(spec, String(value ?? ""), { type: "number", min: spec.least, max: spec.most });
  // What is no number is sent as such, so that it is refused and not dropped.
  return { element: input, input, read: () => (input.validity.badInput ? "?" : input.value ? Number(input.value) : undefined) };
}

/** @param {string} typed */
const numbersIn = (typed) => wordsIn(typed.replace(/[,;]/g, " ")).map((word) => (/^[-+]?\d+$/.test(word) ? Number(word) : word));

/** @param {Spec} spec @param {any} value @returns {Control} */
export function numbers(spec, value) {
  const input = box(spec, value?.join(", ") ?? "");
  return { element: input, input, read: () => numbersIn(input.value) };
}

/** One face for every die, or several in order. A comma after one makes it a list. @param {Spec} spec @param {any} value @returns {Control} */
export function faces(spec, value) {
  const input = box(spec, Array.isArray(value) ? value.join(", ") + (value.length === 1 ? "," : "") : String(value ?? ""));
  return { element: input, input, read: () => (/^\s*\d+\s*$/.test(input.value) ? Number(input.value) : numbersIn(input.value)) };
}

/** A number, true, false or text, which goes in quotes if it looks like one of those. @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function plain(spec, value, scope) {
  /** @param {string} typed */
  const meant = (typed) => {
    if (/^-?\d+(\.\d+)?$/.test(typed)) return Number(typed);
    return typed === "true" || typed === "false" ? typed === "true" : typed ? typed.replace(/^"(.*)"$/, "$1") : undefined;
  };
  const bare = String(value ?? "");
  const input = box(spec, typeof value === "string" && meant(bare.trim()) !== value ? `"${bare}"` : bare, AS_CODE);
  return { element: withSuggestions(input, spec, scope), input, read: () => meant(input.value.trim()) };
}

/** @param {Spec} _ @param {any} value @returns {Control} */
export function tick(_, value) {
  const input = el("input", { type: "checkbox", checked: Boolean(value), onchange: tellOfEdit });
  return { element: input, input, read: () => input.checked };
}

/** @param {Spec} spec @param {any} value @returns {Control} */
export function duration(spec, value) {
  const [, count = "", unit = "minute"] = /(\d+) ?(round|second|minute|hour|day)/.exec(value?.toLowerCase() ?? "") ?? [];
  const input = box({ ...spec, default: undefined }, count, { type: "number", min: 0, max: 9999 });
  const options = UNITS.map((each) => el("option", { value: each, selected: each === unit }, `${each}s`));
  const units = el("select", { "aria-label": `${spec.label}: unit`, onchange: tellOfEdit }, ...options);
  const read = () => {
    if (input.value === count && units.value === unit) return value;
    return input.value ? `${input.value} ${units.value}${input.value === "1" ? "" : "s"}` : undefined;
  };
  return { element: el("div", { class: "duration" }, input, units), input, read };
}

/** What a person cannot change. @param {Spec} spec @param {any} value @returns {Control} */
export function fixed(spec, value) {
  const input = box(spec, String(value ?? world.id), { readonly: "" });
  return { element: input, input, read: () => value };
}

/** The names that `start` could be the start of. @param {string} start @param {Scope} scope */
function namesFrom(start, scope) {
  /** @type {Option[]} */
  const found = [];
  for (const name of scope.forms.names) {
    if (name.of && start.startsWith(name.start)) {
      const options = matching(optionsOf({ control: "choice", of: name.of }, scope), start.slice(name.start.length));
      for (const [id, called, note] of options) {
        found.push([`@${name.start}${id}`, `@${name.start}${id}`, name.means ? `${name.means} ${called}` : `${note}: ${called}`]);
      }
    } else if (name.start.startsWith(start) && (!name.of || scope.own.length || wordsIn(name.of).some((list) => scope.list(list).length))) {
      found.push([`@${name.start}`, `@${name.start}`, `${name.means}${name.of ? "…" : ""}`]);
    }
  }
  const rank = (/** @type {Option} */ [name]) => (!name.startsWith(`@${start}`) ? 2 : start || name.endsWith(".") || name === "@level" ? 0 : 1);
  return found.sort((one, other) => rank(one) - rank(other));
}

/** Typing @ lists this world's names. @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function formula(spec, value, scope) {
  const input = box(spec, String(value ?? "").replace(/[\r\n]+/g, " "), { ...AS_CODE, class: "formula" });
  const caret = () => input.selectionStart ?? input.value.length;
  const begun = () => /@([\w.]*)$/.exec(input.value.slice(0, caret()))?.[1];
  let isAsked = false; // by its button, which lists the names with no @ typed
  const combo = suggesting(input, {
    find() {
      const start = begun() ?? (isAsked ? "" : undefined);
      return start === undefined ? [] : namesFrom(start.toLowerCase(), scope);
    },
    pick([name]) {
      const rest = /^[\w.]*/.exec(input.value.slice(caret()))?.[0] ?? "";
      input.setRangeText(name, caret() - (begun()?.length ?? -1) - 1, caret() + (begun() === undefined ? 0 : rest.length), "end");
      edited(input);
      if (name.endsWith(".")) combo.open();
    },
  });
  const list = () => {
    if (document.activeElement !== input) input.setSelectionRange(input.value.length, input.value.length);
    input.focus();
    isAsked = true;
    combo.open();
    isAsked = false;
  };
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  combo.element.append(el("button", { type: "button", class: "names", tabindex: -1, title: "Names that a formula can read", onmousedown, onclick: list }, "@"));
  const read = () => (input.value === String(value).replace(/[\r\n]+/g, " ") ? value : input.value.trim() || undefined);
  return { element: combo.element, input, read };
}
