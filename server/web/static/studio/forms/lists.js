/** Lists whose entries can be added, removed and put in order. */

import { el } from "../client.js";
import { usualOf, variantOf } from "./object.js";
import { adder, capital, edited, focusIn, isSet, nameAmong, nameOf, shapeOf, slug, tool, wordsIn } from "./parts.js";

/**
 * @import { Control, Field, Place, Scope, Shape, Spec, Spot } from "./parts.js"
 * @typedef {{ element: HTMLElement, body: HTMLElement, tools: HTMLElement, read: () => any, title: () => string,
 *   find: (place: Place) => Spot }} Entry
 */

const MOST_OPEN = 3; // a longer list starts as one line for each entry

/** @param {Spec} item @param {any} value @param {Scope} scope */
const shapeFor = (item, value, scope) => shapeOf(scope, item.shape ?? item.shapes?.[variantOf(item, value)]);

/** A few words on what a folded entry holds. @param {Shape} shape @param {any} value @param {Scope} scope @returns {string} */
function gist(shape, value, scope) {
  const keys = shape.first ? wordsIn(shape.first) : shape.fields.map((each) => each.key);
  const fields = keys.flatMap((key) => shape.fields.filter((each) => each.key === key && isSet(value[key])));
  const said = (/** @type {Field} */ each) => {
    const held = value[each.key];
    const item = each.item ?? each;
    if (item.tag) return held.map((/** @type {any} */ one) => gist(shapeFor(item, one, scope), one, scope) || shapeFor(item, one, scope).noun).join("; ");
    if (each.control === "list") return `${each.label}: ${held.length}`;
    if (each.control === "chips") return held.map((/** @type {any} */ one) => nameAmong(each, scope, one) ?? one).join(", ");
    if (typeof held === "object" || each.control === "id" || held === nameOf(value) || each.key === "kind") return "";
    if (each.control === "number") return `${each.label} ${held}`;
    return held === true ? each.label : (nameAmong(each, scope, held) ?? String(held));
  };
  const short = fields.filter((each) => each.control !== "prose").map(said).filter(Boolean);
  return (short.length ? short : fields.map(said).filter(Boolean)).slice(0, 4).join(" · ");
}

/** An entry whose fields are built when it is first opened. @param {Spec} item @param {any} value @param {Scope} scope @param {boolean} isOpen @returns {Entry} */
export function card(item, value, scope, isOpen) {
  /** @type {Control | undefined} */
  let inner;
  const read = () => (inner ? inner.read() : value);
  const [name, about, tools] = [el("strong"), el("small"), el("div", { class: "tools" })];
  const toggle = el("button", { type: "button", class: "entry-title", onclick: () => show(Boolean(body.hidden)) }, el("span", {}, name, " ", about));
  const body = el("div", { class: "entry-body" });
  const element = el("li", { class: "entry" }, el("div", { class: "entry-head" }, toggle, tools), body);
  function describe() {
    const held = read();
    const shape = shapeFor(item, held, scope);
    const verb = Object.keys(shape.either ?? {}).find((key) => held[key] && shape.folded);
    name.textContent = (!item.tag && nameOf(held)) || (verb && shape.either?.[verb]) || capital(shape.noun ?? "entry");
    if (body.hidden) about.textContent = gist(shape, held, scope);
  }
  /** @param {boolean} open */
  function show(open) {
    if (open && !inner) {
      inner = scope.make(item, value, { ...scope, depth: scope.depth + 1 });
      body.append(inner.element);
    }
    body.hidden = !open;
    about.hidden = open;
    toggle.setAttribute("aria-expanded", String(open));
    describe();
  }
  body.addEventListener("edit", describe);
  show(isOpen);
  const find = (/** @type {Place} */ place) => {
    show(true);
    return inner?.find?.(place) ?? { box: body };
  };
  return { element, body, tools, read, find, title: () => name.textContent ?? "" };
}

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Entry} */
function line(spec, value, scope) {
  const { element, input, read } = scope.make(spec.item ?? spec, value, scope);
  input?.setAttribute("aria-label", spec.label ?? "");
  const [body, tools] = [el("div", {}, element), el("div", { class: "tools" })];
  return { element: el("li", { class: "line" }, body, tools), body, tools, read, find: () => ({ box: body, input }), title: () => "this line" };
}

/** A new entry, with as many rows as it cannot do without. @param {Shape} shape */
function starter(shape) {
  const lists = shape.fields.filter((each) => each.required && each.least && each.item?.control === "object");
  return Object.fromEntries(lists.map((each) => [each.key, Array.from({ length: each.least ?? 0 }, () => ({}))]));
}

/** Takes back the latest removal from a list, which may have held a great deal. */
export function undoing() {
  const element = el("span", { class: "removed fine", role: "status" });
  /** @param {string} name @param {() => unknown} restore */
  const offer = (name, restore) => {
    const onclick = () => {
      element.replaceChildren();
      restore();
    };
    element.replaceChildren(`Removed ${name}. `, el("button", { type: "button", class: "aside", onclick }, "Put it back"));
  };
  return { element, offer };
}

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function list(spec, value, scope) {
  const item = spec.item ?? spec;
  const shape = item.shape || item.shapes ? shapeFor(item, undefined, scope) : undefined;
  const isByKind = item.shapes && !usualOf(item, scope);
  const noun = isByKind ? "effect" : (shape?.noun ?? "line");
  const needsIds = shape?.fields.some((each) => each.control === "id");
  /** @type {Entry[]} */
  const entries = [];
  const holder = el("ul", { class: "entries" });
  const undo = undoing();

  /** @param {string} name @param {any[]} others */
  function freeId(name, others = entries.map((entry) => entry.read())) {
    const stem = slug(/^[a-z]/.test(slug(name)) ? name : `${noun} ${name}`);
    let id = stem;
    for (let n = 2; others.some((other) => other.id === id); n++) id = `${stem}_${n}`;
    return id;
  }

  function tidy() {
    entries.forEach(({ tools }, index) => {
      const [up, down] = tools.children;
      up?.toggleAttribute("disabled", index === 0);
      down?.toggleAttribute("disabled", index === entries.length - 1);
      for (const button of [up, down]) button?.toggleAttribute("hidden", entries.length < 2);
    });
    more.disabled = entries.length >= (spec.most ?? Number.POSITIVE_INFINITY);
  }

  /** Puts an entry at a position, or with none takes it out. @param {Entry} entry @param {number} [to] */
  function put(entry, to) {
    const focused = document.activeElement;
    if (entries.includes(entry)) entries.splice(entries.indexOf(entry), 1);
    entry.element.remove();
    if (to !== undefined) {
      holder.insertBefore(entry.element, entries[to]?.element ?? null);
      entries.splice(to, 0, entry);
    }
    tidy();
    const stays = focused instanceof HTMLButtonElement && entry.element.contains(focused) && !focused.disabled;
    (to === undefined ? more : stays ? focused : entry.element.querySelector("button"))?.focus();
    edited(holder);
  }

  /** @param {any} held @param {boolean} isOpen */
  function entryOf(held, isOpen) {
    const entry = shape ? card(item, held, { ...scope, freeId }, isOpen) : line(spec, held, scope);
    const at = () => entries.indexOf(entry);
    const remove = () => {
      const was = at();
      put(entry);
      undo.offer(entry.title(), () => put(entry, was));
    };
    entry.tools.append(tool("up", "Move up", () => put(entry, at() - 1)), tool("down", "Move down", () => put(entry, at() + 1)), tool("close", "Remove", remove));
    return entry;
  }

  /** @param {any} held */
  function add(held) {
    const entry = entryOf(held, true);
    put(entry, entries.length);
    focusIn(entry.body);
  }

  const kinds = el("div", { class: "kinds", role: "group", "aria-label": "Kinds of effect", hidden: true });
  /** @param {boolean} open */
  function showKinds(open) {
    const buttons = Object.entries(open ? (item.shapes ?? {}) : {}).map(([kind, name]) => {
      const each = shapeOf(scope, name);
      const onclick = () => {
        showKinds(false);
        add({ [item.tag ?? ""]: kind, ...starter(each) });
      };
      return el("button", { type: "button", onclick }, el("strong", {}, each.noun), " ", el("small", {}, each.help));
    });
    kinds.replaceChildren(...buttons);
    kinds.hidden = !open;
    more.setAttribute("aria-expanded", String(open));
  }
  kinds.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    showKinds(false);
    more.focus();
  });
  const more = adder(spec.add ?? `Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, () =>
    isByKind ? showKinds(Boolean(kinds.hidden)) : add(shape && starter(shape)),
  );
  if (isByKind) showKinds(false);
  if (isByKind) more.addEventListener("keydown", (event) => event.key === "Escape" && showKinds(false));

  /** @type {any[]} */
  const given = value ?? [];
  const areOpen = !shape?.folded && given.length <= MOST_OPEN && scope.depth < 3;
  entries.push(...given.map((held) => entryOf(held, areOpen || !isSet(held))));
  holder.append(...entries.map((entry) => entry.element));
  tidy();

  const filled = () => (shape ? entries : entries.filter((entry) => entry.read() !== undefined));
  function read() {
    const values = filled().map((entry) => entry.read());
    values.forEach((held, index) => {
      if (needsIds && !held.id && nameOf(held)) values[index] = { id: freeId(nameOf(held), values), ...held };
    });
    return values;
  }
  return {
    element: el("div", { class: "entry-list" }, holder, el("div", { class: "row" }, more, undo.element), kinds),
    read,
    find: ([index, ...rest]) => (typeof index === "number" ? filled()[index]?.find(rest) : undefined),
  };
}
