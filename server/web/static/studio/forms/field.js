/** A control under its label and over its help. */

import { el } from "../client.js";
import { edited, uniqueId } from "./parts.js";

/** @import { Control, Place, Scope, Spec, Spot } from "./parts.js" */

const WIDE = ["prose", "chips", "some", "numbers"];
const LONG_FORMULA = 14;
export const HOLDERS = ["object", "list", "chips", "map"];

/** What can be left out altogether, behind a tick or a choice of two. @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function optional(spec, value, scope) {
  const { on = spec.add ?? spec.label, off } = spec.words ?? {};
  const name = uniqueId();
  const input = el("input", { type: off ? "radio" : "checkbox", name: off && name, checked: value !== undefined && value !== null });
  const other = off && el("label", { class: "tick" }, el("input", { type: "radio", name, checked: !input.checked }), off);
  const switches = el("div", { class: "switches" }, other, el("label", { class: "tick" }, input, on));
  const body = el("div", { class: "inset" });
  /** @type {Control | undefined} */
  let inner;
  function show() {
    body.hidden = !input.checked;
    if (!input.checked || inner) return;
    inner = scope.make({ ...spec, nullable: false, add: undefined }, value ?? undefined, scope);
    inner.input?.setAttribute("aria-label", spec.label ?? "");
    body.append(inner.element);
  }
  switches.addEventListener("change", () => {
    show();
    edited(switches);
  });
  show();
  return {
    element: el("div", {}, switches, body),
    read: () => (input.checked ? inner?.read() : undefined),
    find: (place) => (input.checked ? inner?.find?.(place) : undefined),
  };
}

/**
 * `update` changes the words, and the options, of one that follows another field.
 * @param {Spec} given @param {any} value @param {Scope} scope
 */
export function field(given, value, scope) {
  const spec = { ...given };
  const control = scope.make(spec, value, scope);
  const { input } = control;
  const id = uniqueId();
  const label = el(input ? "label" : "span", { class: "field-label", id: `${id}-label`, for: input && id }, spec.label);
  const help = el("p", { class: "field-help", id: `${id}-help` }, spec.help);
  const isWide = spec.wide || !input || WIDE.includes(spec.control) || (spec.control === "formula" && String(value).length > LONG_FORMULA);
  const element = el("div", { class: `field is-${spec.control}${isWide ? " wide" : ""}${input ? "" : " grouped"}` });
  // A screen reader is given the help as the description, so this is for pointers alone.
  const onclick = () => element.classList.toggle("explained");
  const ask = spec.help && el("span", { class: "ask", "aria-hidden": "true", title: spec.help, onclick }, "?");
  if (spec.flat) {
    element.append(control.element);
  } else {
    const head = el("div", { class: "field-head" }, spec.control === "tick" && control.element, label, ask);
    element.append(head, ...(input ? [] : [help]), ...(spec.control === "tick" ? [] : [control.element]), ...(input ? [help] : []));
    (input ?? element).setAttribute("aria-describedby", help.id);
    if (input) input.id = id;
    if (input && spec.required && spec.control !== "id") input.setAttribute("aria-required", "true");
    if (!input) element.setAttribute("role", "group");
    if (!input) element.setAttribute("aria-labelledby", label.id);
  }
  return {
    element,
    input,
    read: control.read,
    /** @param {Place} place @returns {Spot} */
    find: (place) => control.find?.(place) ?? { box: element, input: input ?? control.element.querySelector(":scope.gate .formula, :scope.gate li select") ?? undefined },
    /** @param {Partial<Spec>} [changes] */
    update(changes) {
      Object.assign(spec, given, changes);
      if (label.textContent !== spec.label) label.textContent = spec.label ?? "";
      if (help.textContent !== spec.help) help.textContent = spec.help ?? "";
    },
  };
}
