/** A value for each of some keys: a number for each stat, abilities for each level. */

import { el } from "../client.js";
import { field } from "./field.js";
import { card, undoing } from "./lists.js";
import { adder, edited, focusIn, optionsOf, tool } from "./parts.js";
import { shownAs } from "./picking.js";
import { matching, suggesting } from "./suggest.js";

/**
 * @import { Control, Option, Place, Scope, Spec, Spot } from "./parts.js"
 * @typedef {{ element: HTMLElement, key: () => string, read: () => any, find: (place: Place) => Spot }} Pair
 */

/** What a scenario's step can expect, for this cast. @param {Scope} scope @returns {Option[]} */
function readings(scope) {
  const numbers = optionsOf({ control: "choice", of: "tracks numbers" }, scope);
  const own = scope.list("cast").flatMap(([who]) => numbers.map(([id, name]) => [`${who}.${id}`, name]));
  return [...["refused", "outcome", "total", "scene", "seconds"].map((key) => [key, ""]), ...own].map(([key, note]) => [key, key ?? "", note ?? ""]);
}

/** @param {Spec} spec @param {any} value @param {Scope} outer @returns {Control} */
export function map(spec, value, outer) {
  const { keyed = spec, item = spec } = spec;
  const scope = { ...outer, list: (/** @type {string} */ name) => (name === "readings" ? readings(outer) : outer.list(name)) };
  const isPicked = keyed.control === "choice";
  /** @type {Pair[]} */
  const pairs = [];
  const holder = el("ul", { class: `pairs of-${item.control} ${isPicked ? "picked-keys" : "typed-keys"}` });
  const undo = undoing();
  const twice = el("p", { class: "problem", role: "status" });

  /** @param {string} key @param {any} held @returns {Omit<Pair, "element"> & { parts: HTMLElement[] }} */
  function picked(key, held) {
    const own = { ...item, label: shownAs(keyed, scope, key), of: item.of?.replace("*", key), suggest: item.suggest?.replace("*", key), required: true };
    const made = field(own, held, scope);
    return { parts: [made.element], key: () => key, read: made.read, find: made.find };
  }

  /** @param {string} key @param {any} held @returns {ReturnType<typeof picked>} */
  function typed(key, held) {
    const name = scope.make(keyed, key, scope);
    name.input?.setAttribute("aria-label", keyed.none ?? "");
    const read = () => String(name.read() ?? "");
    if (item.control === "object") {
      const made = card(item, held ?? {}, scope, !held);
      return { parts: [name.element, el("ul", { class: "entries" }, made.element)], key: read, read: made.read, find: made.find };
    }
    const made = scope.make({ ...item, label: spec.label, repeats: spec.repeats }, held ?? undefined, scope);
    const relabel = () => made.input?.setAttribute("aria-label", `${spec.label}: ${read()}`);
    name.element.addEventListener("edit", relabel);
    relabel();
    const box = el("div", {}, made.element);
    return { parts: [name.element, box], key: read, read: made.read, find: () => ({ box, input: made.input }) };
  }

  /** @param {Pair} pair */
  function put(pair) {
    pairs.push(pair);
    return holder.appendChild(pair.element);
  }

  /** @param {Pair} pair */
  function add(pair) {
    focusIn(put(pair));
    edited(holder);
  }

  /** @param {string} key @param {any} [held] @returns {Pair} */
  function pairOf(key, held) {
    const { parts, ...rest } = (isPicked ? picked : typed)(key, held);
    const name = () => (isPicked ? shownAs(keyed, scope, key) : rest.key() || "a row");
    const remove = () => {
      pairs.splice(pairs.indexOf(pair), 1);
      pair.element.remove();
      undo.offer(name(), () => add(pair));
      more.focus();
      edited(holder);
    };
    const pair = { ...rest, element: el("li", {}, ...parts, tool("close", `Remove ${name()}`, remove)) };
    return pair;
  }

  const words = spec.add ?? "Add one";
  function nextKey() {
    const next = Math.max(0, ...pairs.map((pair) => Number(/\d+$/.exec(pair.key())?.[0] ?? 0))) + 1;
    return keyed.control === "number" ? String(next) : item.control === "object" ? `someone_${next}` : "";
  }
  const more = isPicked ? el("input", { type: "text", placeholder: `${words}…`, "aria-label": words }) : adder(words, () => add(pairOf(nextKey())));
  /** @type {HTMLElement} */
  let adding = more;
  if (more instanceof HTMLInputElement) {
    const left = () => optionsOf(keyed, scope).filter(([key]) => !pairs.some((pair) => pair.key() === key));
    const pick = (/** @type {Option} */ [key]) => {
      more.value = "";
      add(pairOf(key));
    };
    adding = suggesting(more, { find: (text) => matching(left(), text), pick, closed: true }).element;
  }
  for (const [key, held] of Object.entries(value ?? {})) put(pairOf(key, held));

  holder.addEventListener("edit", () => {
    const again = pairs.map((pair) => pair.key()).find((key, index, keys) => key && keys.indexOf(key) < index);
    twice.textContent = again ? `“${again}” is here twice, and only the last counts.` : "";
  });
  // A row with no value is sent as an empty one, so that it is refused and not dropped.
  const blank = item.control === "plain" ? null : "";
  const read = () => Object.fromEntries(pairs.filter((pair) => pair.key() || pair.read() !== undefined).map((pair) => [pair.key(), pair.read() ?? blank]));
  return {
    element: el("div", { class: "entry-list" }, holder, twice, el("div", { class: "row" }, adding, undo.element)),
    read,
    find: ([key, ...rest]) => pairs.findLast((pair) => pair.key() === String(key))?.find(rest),
  };
}
