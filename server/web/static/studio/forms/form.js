/** A form for anything in a world. It reads and gives JSON without the keys that are at their defaults. */

import { call, el, onSaved, query, Refused, world } from "../client.js";
import { field, HOLDERS, optional } from "./field.js";
import { gate } from "./gate.js";
import { anId, duration, faces, fixed, formula, number, numbers, plain, prose, text, tick } from "./inputs.js";
import { list } from "./lists.js";
import { map } from "./map.js";
import { object, variant } from "./object.js";
import { capital, focusIn, isBare, same, uniqueId } from "./parts.js";
import { chips, choice, some, trueOr } from "./picking.js";

/** @import { Control, Forms, Option, Place, Scope, Spec, Spot } from "./parts.js" */

/** @type {Record<string, Scope["make"]>} */
export const CONTROLS = {
  text, prose, number, numbers, faces, plain, tick, duration, formula, gate, choice, chips, some, fixed, list, map, object, variant,
  id: anId, true_or: trueOr, this_world: fixed,
};

/** @type {Scope["make"]} */
function make(spec, value, scope) {
  const control = spec.nullable && HOLDERS.includes(spec.control) ? optional : CONTROLS[spec.control];
  return /** @type {Scope["make"]} */ (control)(spec, value, scope);
}

/** @type {Map<string, { version: number, reply: Promise<any> }>} */
const fetched = new Map();

/** Once for each version, however many forms ask. @param {string} url @param {number} version */
function cached(url, version) {
  const known = fetched.get(url);
  if (known && Object.is(known.version, version)) return known.reply;
  const reply = call("GET", url);
  fetched.set(url, { version, reply });
  reply.catch(() => fetched.delete(url));
  return reply;
}

/** @param {string[]} path @returns {Promise<Record<string, Option[]>>} */
const optionsAt = (path) => cached(`options?${query(path[0] === "adventures" ? path.slice(0, 2) : [])}`, world.version);

/** @param {ParentNode} within @param {string} selector @param {string} news */
function tell(within, selector, news) {
  for (const element of within.querySelectorAll(selector)) element.dispatchEvent(new Event(news));
}

onSaved(() => tell(document, ".entry-form", "stale"));

/** What the fields and entries that hold an element are called, outermost first. @param {Element | null} element @returns {string[]} */
function labelsOver(element) {
  const holder = element?.closest(".field, .entry");
  if (!holder) return [];
  const outer = labelsOver(holder.parentElement);
  const label = holder.querySelector(":scope > .field-head > .field-label, :scope > .entry-head strong")?.textContent;
  return label && label !== outer.at(-1) ? [...outer, label] : outer;
}

/** @param {Forms} forms @param {string[]} path */
function specAt(forms, path) {
  /** @type {Spec | undefined} */
  let spec = { control: "object", shape: forms.root };
  for (const key of path) spec = spec?.item ?? forms.shapes[spec?.shape ?? ""]?.fields.find((each) => each.key === key);
  if (!spec) throw new Refused({ code: "no_such_entry", message: `There is no form for “${path.join("/")}”.` });
  return spec;
}

/**
 * @param {object} request
 * @param {string[]} request.path For a new entry, its last key is "".
 * @param {any} request.value
 * @param {string[]} [request.only] The keys to show.
 * @param {string[]} [request.omit] The keys to hide. What is hidden is kept.
 * @param {() => unknown} [request.onChange]
 */
export async function openForm({ path, value, only, omit, onChange }) {
  let [forms, options] = await Promise.all([/** @type {Promise<Forms>} */ (cached("/api/studio/forms", 0)), optionsAt(path)]);
  const spec = specAt(forms, path);
  const given = structuredClone(value) ?? undefined;
  /** @type {Scope} */
  const scope = { forms, path, own: [], depth: 0, make, list: (name) => options[name] ?? [] };
  const whole = { object, variant }[spec.control];
  /** @type {Scope["make"]} */
  const shown = (own, held) => whole?.(own, held, scope, { only, omit }) ?? make(own, held, scope);
  const control = !whole ? field(spec, given ?? spec.default, scope) : (spec.nullable ? optional : shown)(spec, given, { ...scope, make: shown });

  const explain = el("input", { type: "checkbox" });
  const element = el("div", { class: "entry-form" }, control.element, el("label", { class: "tick fine explain" }, explain, "Explain every field"));
  explain.addEventListener("change", () => element.classList.toggle("explained", explain.checked));
  element.addEventListener("edit", () => {
    tell(element, "[data-options=own]", "options");
    onChange?.();
  });
  element.addEventListener("stale", async () => {
    options = await optionsAt(path).catch(() => options);
    tell(element, "[data-options]", "options");
  });

  /** @type {(() => void)[]} */
  let clearings = [];
  /** The problems on show, under the labels of their fields. @type {{ text: string, visit: () => void }[]} */
  let marks = [];

  /** @param {Spot} spot @param {string} cause */
  function mark({ box, input }, cause) {
    const note = el("p", { class: "problem", id: uniqueId() }, capital(cause));
    const described = input?.getAttribute("aria-describedby") ?? "";
    box.append(note);
    input?.setAttribute("aria-invalid", "true");
    input?.setAttribute("aria-describedby", `${note.id} ${described}`.trim());
    const visit = () => {
      if (input) input.focus({ preventScroll: true });
      else focusIn(box);
      note.scrollIntoView({ block: "center" });
    };
    marks.push({ text: [labelsOver(box).join(" › "), cause].filter(Boolean).join(": "), visit });
    clearings.unshift(() => {
      note.remove();
      input?.removeAttribute("aria-invalid");
      input?.setAttribute("aria-describedby", described);
    });
  }

  return {
    element,
    marks: () => marks,
    /** @returns {any} */
    value() {
      const held = control.read();
      const isUnset = held === undefined || same(held, spec.default) || (isBare(held) && !spec.nullable && isBare(spec.default));
      return structuredClone(given === undefined && isUnset ? value : (held ?? null));
    },
    /**
     * Returns those that belong to no control of this form.
     * @template {{ place: Place, cause: string }} Problem
     * @param {Problem[]} problems
     */
    showProblems(problems) {
      for (const clear of clearings) clear();
      [clearings, marks] = [[], []];
      const isUnnamed = (/** @type {Place} */ entry) => problems.some(({ place }) => ["name", "title", "label"].some((key) => same(place, [...entry, key])));
      return problems.filter(({ place, cause }) => {
        if (place.at(-1) === "id" && isUnnamed(place.slice(0, -1))) return false; // its id comes with its name
        const spot = control.find?.(place);
        if (spot) mark(spot, cause);
        return !spot;
      });
    },
  };
}
