/** Controls that pick among options: a menu for a few, a search for many, and chips for several. */

import { el } from "../client.js";
import { asWord } from "./inputs.js";
import { edited, keepFresh, nameAmong, optionsOf, same, tellOfEdit, tool, wordsIn } from "./parts.js";
import { matching, suggesting } from "./suggest.js";

/** @import { Control, Option, Scope, Spec } from "./parts.js" */

const LONGEST_MENU = 60;
/** Where to make one, for options that have no section of their own. @type {Record<string, string>} */
const MADE_IN = { lists: "A list is named in Settings › Names, strict or loose, above the abilities." };

/** A value that is not among the options is kept, and shown for what it is. @param {Spec} spec @param {Scope} scope @param {any} value */
export const shownAs = (spec, scope, value) => nameAmong(spec, scope, value) ?? `${value} (not found)`;

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function choice(spec, value, scope) {
  const count = wordsIn(spec.of).reduce((sum, list) => sum + scope.list(list).length, 0);
  return (count > LONGEST_MENU ? search : menu)(spec, value ?? undefined, scope);
}

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
function menu(spec, value, scope) {
  const input = el("select", { onchange: tellOfEdit });
  /** @type {Option[]} */
  let options = [];
  const read = () => options[input.selectedIndex]?.[0];
  /** @param {any} chosen */
  function fill(chosen) {
    // Only a condition has a giver.
    const fresh = optionsOf(spec, scope).filter(([each]) => spec.of || each !== "giver" || value === each || scope.path[0] === "conditions");
    if (chosen !== undefined && !fresh.some(([each]) => each === chosen)) fresh.unshift([chosen, shownAs(spec, scope, chosen), ""]);
    if (spec.default === undefined) fresh.unshift([undefined, spec.required ? "Choose…" : (spec.none ?? "None"), ""]);
    if (same(fresh, options)) return;
    options = fresh;
    const isMixed = new Set(options.map(([, , note]) => note).filter(Boolean)).size > 1;
    /** @type {HTMLElement} */
    let holder = input;
    input.replaceChildren();
    for (const [each, name, note] of options) {
      if (!isMixed || !note) holder = input;
      else if (holder.getAttribute("label") !== note) holder = input.appendChild(el("optgroup", { label: note }));
      holder.append(el("option", { value: each ?? "" }, name));
    }
    input.selectedIndex = options.findIndex(([each]) => each === chosen);
  }
  fill(value);
  if (spec.of) keepFresh(input, spec, scope, () => fill(read()));
  return { element: input, input, read };
}

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
function search(spec, value, scope) {
  const input = el("input", { type: "text", class: "search", placeholder: spec.none ?? "Search…" });
  input.addEventListener("focus", () => input.select());
  let chosen = value;
  const name = () => (chosen === undefined ? "" : shownAs(spec, scope, chosen));
  /** @param {any} next */
  function choose(next) {
    const differs = next !== chosen;
    chosen = next;
    input.value = name();
    if (differs) edited(input);
  }
  choose(value);
  input.addEventListener("change", () => {
    const typed = input.value.trim().toLowerCase();
    if (typed === name().toLowerCase()) return;
    choose(typed ? (optionsOf(spec, scope).find(([, each]) => each.toLowerCase() === typed)?.[0] ?? chosen) : undefined);
  });
  keepFresh(input, spec, scope, () => document.activeElement !== input && choose(chosen));
  const find = (/** @type {string} */ typed) => matching(optionsOf(spec, scope), typed);
  return { element: suggesting(input, { find, pick: ([each]) => choose(each), closed: true }).element, input, read: () => chosen };
}

/** True by itself, or else an option. @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function trueOr(spec, value, scope) {
  const inner = choice({ ...spec, default: undefined, required: false }, typeof value === "string" ? value : undefined, scope);
  return { ...inner, read: () => inner.read() ?? true };
}

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function chips(spec, value, scope) {
  const item = () => ({ ...(spec.item ?? spec), of: spec.of });
  const closed = item().control !== "text";
  /** @type {any[]} */
  const values = [...(value ?? [])];
  const list = el("ul", { class: "picked" });
  const input = el("input", { type: "text", placeholder: closed ? "Add…" : "Type to add…", enterkeyhint: "enter" });

  function draw() {
    const rows = values.map((each, index) => {
      const known = nameAmong(item(), scope, each);
      const name = closed ? shownAs(item(), scope, each) : (known ?? each);
      const earlier = () => change(() => values.splice(index - 1, 2, each, values[index - 1]), index - 1);
      return el(
        "li",
        { class: closed && known === undefined && "dangling" },
        spec.ordered && index > 0 && tool("up", `Move ${name} earlier`, earlier),
        el("span", {}, name),
        tool("close", `Remove ${name}`, () => change(() => values.splice(index, 1), index)),
      );
    });
    list.replaceChildren(...rows);
  }

  /** @param {() => unknown} act @param {number} [near] The chip that the focus stays by. */
  function change(act, near) {
    act();
    draw();
    if (near !== undefined) ((list.children[near] ?? list.lastElementChild)?.querySelector("button") ?? input).focus();
    edited(list);
  }

  /** @param {any} each */
  function add(each) {
    input.value = "";
    if (each !== "" && (spec.repeats || !values.includes(each))) change(() => values.push(each));
  }

  const left = () => optionsOf(item(), scope).filter(([each]) => spec.repeats || !values.includes(each));
  const combo = suggesting(input, { find: (typed) => matching(left(), typed), pick: ([each]) => add(each), closed, hint: MADE_IN[spec.of ?? ""] });
  function addTyped() {
    const typed = input.value.trim();
    const named = typed ? left().find(([, name]) => name.toLowerCase() === typed.toLowerCase()) : undefined;
    add(named?.[0] ?? (closed ? "" : asWord(item(), typed)));
    combo.close();
  }
  input.addEventListener("blur", addTyped);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    addTyped();
  });
  draw();
  keepFresh(list, spec, scope, () => list.contains(document.activeElement) || draw());
  return { element: el("div", { class: "chip-box" }, list, combo.element), input, read: () => [...values] };
}

/** One option, or a list of them. @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function some(spec, value, scope) {
  const inner = chips(spec, [value ?? []].flat(), scope);
  const read = () => {
    const values = inner.read();
    return values.length > 1 || same(values, value) ? values : values[0];
  };
  return { ...inner, read };
}
