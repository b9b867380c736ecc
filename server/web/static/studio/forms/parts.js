/** What every control of a form shares. The server's `Control`, `FormField` and `Shape` say what these keys mean. */

import { el } from "../client.js";

/**
 * @typedef {{ control: string, label?: string, help?: string, of?: string, suggest?: string,
 *   words?: Record<string, string>, none?: string, add?: string, wide?: boolean, flat?: boolean, repeats?: boolean,
 *   ordered?: boolean, aimed?: boolean, least?: number, most?: number, is_id?: boolean, shape?: string, tag?: string,
 *   shapes?: Record<string, string>, keyed?: Spec, item?: Spec, required?: boolean, nullable?: boolean,
 *   default?: any }} Spec
 * @typedef {Spec & { key: string, label: string, help: string, shown?: string, by?: string,
 *   cases?: Record<string, Partial<Spec>> }} Field
 * @typedef {{ fields: Field[], noun?: string, help?: string, first?: string, folds?: Record<string, string>,
 *   rest?: string, folded?: boolean, asks?: string, either?: Record<string, string>,
 *   offers?: Record<string, string> }} Shape
 * @typedef {{ root: string, shapes: Record<string, Shape>, names: { start: string, means: string, of?: string }[] }} Forms
 * @typedef {[value: any, name: string, note: string]} Option
 * @typedef {(string | number)[]} Place
 * @typedef {{ box: HTMLElement, input?: HTMLElement }} Spot Where a problem is shown, and the control that it is about.
 */

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => any} read Undefined while it is empty.
 * @property {HTMLElement} [input] What a label is for. Without one, it is a group.
 * @property {(place: Place) => Spot | undefined} [find] Opens whatever hides that place.
 */

/**
 * @typedef {object} Scope
 * @property {Forms} forms
 * @property {string[]} path
 * @property {(name: string) => Option[]} list
 * @property {string[]} own The lists of options that the form itself adds to, which change as it is edited.
 * @property {number} depth How many cards it is inside.
 * @property {(spec: Spec, value: any, scope: Scope) => Control} make
 * @property {(name: string) => string} [freeId] For an entry of a list within the form.
 */

let made = 0;
export const uniqueId = () => `form-${++made}`;

/** @param {Element} element */
export const edited = (element) => element.dispatchEvent(new Event("edit", { bubbles: true }));

/** @param {Event} event */
export const tellOfEdit = (event) => edited(/** @type {Element} */ (event.currentTarget));

/** @param {string | undefined} text */
export const wordsIn = (text) => text?.split(" ").filter(Boolean) ?? [];

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {any} value */
export const isBare = (value) => value === undefined || (typeof value === "object" && !Object.keys(value ?? {}).length);

/** @param {any} value Whether a field holds something, as 0 does and an empty list does not. */
export const isSet = (value) => !isBare(value) && value !== false && value !== "";

/** @param {any} one @param {any} other @returns {boolean} */
export function same(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], other[key]));
}

/** “Blood Oath” is `blood_oath`. @param {string} text */
export function slug(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "");
  return (plain.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, 56);
}

/** @param {any} entry @returns {string} */
export const nameOf = (entry) => entry?.name ?? entry?.title ?? entry?.label ?? "";

/** @param {Scope} scope @param {string | undefined} name */
export const shapeOf = (scope, name) => /** @type {Shape} */ (scope.forms.shapes[name ?? ""]);

/** @param {Spec} spec @param {Scope} scope @returns {Option[]} */
export function optionsOf(spec, scope) {
  const lists = wordsIn(spec.of || spec.suggest);
  if (!lists.length) return Object.entries(spec.words ?? {}).map(([value, name]) => [value, name, ""]);
  const seen = new Set();
  return lists.flatMap(scope.list).filter(([value]) => !seen.has(value) && seen.add(value));
}

/** Undefined for what is not among the options. @param {Spec} spec @param {Scope} scope @param {any} value */
export function nameAmong(spec, scope, value) {
  const lists = wordsIn(spec.of || spec.suggest);
  for (const list of lists) {
    const found = scope.list(list).find((option) => option[0] === value);
    if (found) return found[1];
  }
  return lists.length ? undefined : spec.words?.[value];
}

/**
 * Redraws a control when its options may have changed.
 * @param {HTMLElement} element @param {Spec} spec @param {Scope} scope @param {() => unknown} redraw
 */
export function keepFresh(element, spec, scope, redraw) {
  element.dataset.options = wordsIn(spec.of).some((list) => scope.own.includes(list)) ? "own" : "world";
  element.addEventListener("options", redraw);
}

/** Its sign is drawn in CSS: a form can have hundreds, and icons are slow to make. @param {"up" | "down" | "close"} symbol @param {string} label @param {() => unknown} onclick */
export function tool(symbol, label, onclick) {
  return el("button", { type: "button", class: `tool tool-${symbol}`, "aria-label": label, title: label, onclick });
}

/** @param {string} text @param {() => unknown} onclick */
export const adder = (text, onclick) => el("button", { type: "button", class: "adder", onclick }, text);

/** @param {Element} element */
export function focusIn(element) {
  const controls = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("input, select, textarea, .adder")]);
  controls.find((control) => control.checkVisibility())?.focus();
}
