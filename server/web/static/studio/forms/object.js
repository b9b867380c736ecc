/** A definition's fields: those that matter most in view, the rest folded, and none that cannot apply. */

import { el, world } from "../client.js";
import { field, HOLDERS } from "./field.js";
import { isBare, isSet, nameOf, same, shapeOf, slug, wordsIn } from "./parts.js";

/**
 * @import { Control, Field, Option, Scope, Shape, Spec } from "./parts.js"
 * @typedef {{ only?: string[], omit?: string[] }} Showing
 */

/** @param {Field} one @param {Field} other */
const gatesLast = (one, other) => Number(one.control === "gate") - Number(other.control === "gate");

/** The fields in view, and each fold's. @param {Shape} shape @param {Field[]} fields @param {Showing} showing */
function arrange(shape, fields, { only }) {
  const left = new Map(fields.map((each) => [each.key, each]));
  const take = (/** @type {string[]} */ keys) =>
    keys.flatMap((key) => {
      const found = left.get(key);
      left.delete(key);
      return found ? [found] : [];
    });
  const first = take(wordsIn(shape.first));
  const folds = Object.entries(shape.folds ?? {}).map(([title, keys]) => ({ title, fields: take(wordsIn(keys)) }));
  if (shape.first) folds.push({ title: shape.rest ?? "More", fields: [...left.values()].sort(gatesLast) });
  else first.push(...[...left.values()].sort((one, other) => Number(other.key === "name") - Number(one.key === "name")));
  if (only && (only.length <= 6 || !first.length)) return { first: [...first, ...folds.flatMap((fold) => fold.fields)], folds: [] };
  return { first, folds: folds.filter((fold) => fold.fields.length) };
}

/** A list's entries or a mapping's keys, as options. @param {any} held @returns {Option[]} */
function asOptions(held) {
  const entries = Array.isArray(held) ? held : Object.keys(held ?? {});
  return entries.flatMap((each) => (typeof each === "string" ? [[each, each, ""]] : each.id ? [[each.id, nameOf(each) || each.id, ""]] : []));
}

/** @param {Spec} spec @param {any} value @param {Scope} outer @param {Showing} [showing] @returns {Control} */
export function object(spec, value, outer, showing = {}) {
  const shape = shapeOf(outer, spec.shape);
  const given = value ?? {};
  const byKey = new Map(shape.fields.map((each) => [each.key, each]));
  const either = shape.either ?? {};
  const { only, omit = [] } = showing;
  const fields = shape.fields.filter(({ key }) => key !== spec.tag && !omit.includes(key) && (only?.includes(key) ?? true));
  /** @type {Map<string, ReturnType<typeof field>>} */
  const built = new Map();
  const now = (/** @type {string} */ key) => (built.has(key) ? built.get(key)?.read() : given[key]);

  const offers = new Map(Object.entries(shape.offers ?? {}));
  /** @type {Scope} */
  const scope = {
    ...outer,
    freeId: undefined,
    own: [...outer.own, ...offers.keys()],
    list: (name) => (offers.has(name) ? [...asOptions(now(offers.get(name) ?? "")), ...outer.list(name)] : outer.list(name)),
  };

  const chooser = shape.asks ? choosing(shape, given, scope) : undefined;

  const looked = new Map(); // many fields hang on the same one, which is read once for each edit

  /** @param {string} path A key, or a key of one of its objects: `use.mode`. */
  function look(path) {
    const [key = "", inner] = path.split(".");
    if (key === "$") return chooser?.read();
    if (!looked.has(key)) looked.set(key, now(key));
    const own = byKey.get(key);
    const held = looked.get(key) ?? own?.default;
    return inner ? (held?.[inner] ?? shapeOf(scope, own?.shape).fields.find((each) => each.key === inner)?.default) : held;
  }

  /** @param {Field} each */
  function holds(each) {
    if (Object.hasOwn(either, each.key)) return look("$") === each.key;
    return (each.shown?.split(" & ") ?? []).every((test) => {
      const [path = "", among] = test.replace(/^!/, "").split("=");
      const met = path.startsWith("@") ? scope.list(path.slice(1)).length > 0 : among ? among.split(",").includes(look(path)) : isSet(look(path));
      return met !== test.startsWith("!");
    });
  }

  // What was set where it cannot apply stays in view, so that nothing is dropped unseen.
  const stranded = fields.filter((each) => each.key in given && !holds(each));
  const applies = (/** @type {Field} */ each) => stranded.includes(each) || holds(each);
  const isVerb = (/** @type {Field} */ each) => Object.hasOwn(either, each.key) && !stranded.includes(each);

  /** @type {Map<string, HTMLElement>} */
  const places = new Map(); // where each field goes, once it applies and its fold is open

  /** @param {Field[]} some */
  function lay(some) {
    const spaces = some.map((each) => places.set(each.key, el("span", { hidden: true })).get(each.key));
    return el("div", { class: "flow" }, ...spaces);
  }

  /** @param {Field} each */
  function build(each) {
    const own = isVerb(each) ? { ...each, required: true, nullable: false } : each;
    const made = field({ ...own, ...each.cases?.[look(each.by ?? "")] }, given[each.key] ?? each.default, scope);
    built.set(each.key, made);
    places.get(each.key)?.replaceWith(made.element);
    return made;
  }

  const id = fields.find((each) => each.control === "id");
  const others = fields.filter((each) => each !== id && each.control !== "this_world" && !(isVerb(each) && each.control === "tick"));
  const { first, folds } = arrange(shape, others, showing);
  const front = lay(first);
  if (chooser) front.prepend(chooser.element);
  const drawers = folds.map((fold) => {
    const details = el("details", { class: "fold" }, el("summary", {}, fold.title));
    const fill = () => details.children.length > 1 || details.append(lay(fold.fields));
    const open = () => {
      details.open = true;
      fill();
    };
    details.addEventListener("toggle", () => {
      fill();
      refresh();
    });
    if (fold.fields.some((each) => isSet(given[each.key]))) open();
    return { ...fold, details, open };
  });
  const element = el("div", { class: "object" }, front, el("div", { class: "folds" }, ...drawers.map((each) => each.details)), id && lay([id]));

  const named = () => nameOf({ name: now("name"), title: now("title"), label: now("label") });

  function refresh() {
    looked.clear();
    for (const each of fields) {
      const isShown = applies(each);
      const made = built.get(each.key) ?? (isShown && places.has(each.key) ? build(each) : undefined);
      if (made) made.element.hidden = !isShown;
      if (each.by) made?.update({ label: each.label, help: each.help, of: each.of, ...each.cases?.[look(each.by)] });
    }
    for (const drawer of drawers) drawer.details.hidden = !drawer.fields.some(applies);
    if (id) built.get("id")?.input?.setAttribute("placeholder", slug(named()) || "from its name");
  }

  // Others in the form may name it from now on, so its id stops following its name.
  element.addEventListener("change", () => {
    const input = id && built.get("id")?.input;
    if (input instanceof HTMLInputElement && !input.value && outer.freeId && named()) input.value = outer.freeId(named());
  });
  element.addEventListener("edit", refresh);
  refresh();

  function read() {
    looked.clear();
    const written = { ...given };
    for (const each of fields) {
      const { key } = each;
      const held = !applies(each) ? undefined : isVerb(each) && each.control === "tick" ? true : now(key);
      if (same(held, given[key]) || (held === undefined && given[key] === null)) continue;
      const isEmpty = isBare(held) && !each.nullable && isBare(each.default);
      if (held === undefined || isEmpty || same(held, each.default)) delete written[key];
      else written[key] = held;
    }
    for (const each of same(written, given) ? [] : shape.fields) {
      if (!each.required || each.key in written) continue;
      if (each.control === "this_world") written[each.key] = world.id;
      else if (HOLDERS.includes(each.control) && fields.includes(each)) written[each.key] = ["object", "map"].includes(each.control) ? {} : [];
    }
    return written;
  }

  return {
    element,
    read,
    find([key, ...rest]) {
      const each = fields.find((one) => one.key === key);
      if (!each || !applies(each)) return undefined;
      drawers.find((drawer) => drawer.fields.includes(each))?.open();
      refresh();
      return built.get(each.key)?.find(rest);
    },
  };
}

/** The menu of keys of which only one is set. @param {Shape} shape @param {any} given @param {Scope} scope */
function choosing(shape, given, scope) {
  const keys = Object.keys(shape.either ?? {});
  const isOn = (/** @type {string} */ key) => ![undefined, null, false].includes(given[key]);
  const chosen = keys.find(isOn) ?? (keys.includes("") && !isBare(given) ? "" : keys[0]);
  const words = Object.entries(shape.either ?? {}).filter(([key]) => {
    const own = shape.fields.find((each) => each.key === key);
    return key === chosen || own?.control !== "choice" || wordsIn(own.of).some((list) => scope.list(list).length);
  });
  const made = field({ control: "choice", label: shape.asks, words: Object.fromEntries(words), default: chosen, wide: words.length > 2 }, chosen, scope);
  made.element.hidden = words.length < 2;
  return made;
}

/** The shape that a value has among those of a variant. @param {Spec} spec @param {any} value */
export const variantOf = (spec, value) => value?.[spec.tag ?? ""] ?? Object.keys(spec.shapes ?? {})[0];

/** Whether one of a variant's shapes is the usual one, so that they are settings of one thing. @param {Spec} spec @param {Scope} scope */
export const usualOf = (spec, scope) => shapeOf(scope, Object.values(spec.shapes ?? {})[0]).fields.find((each) => each.key === spec.tag && each.default);

/** One of several shapes. An effect keeps the kind that it was added as. @param {Spec} spec @param {any} value @param {Scope} scope @param {Showing} [showing] @returns {Control} */
export function variant(spec, value, scope, showing) {
  const { tag = "", shapes = {} } = spec;
  const shaped = (/** @type {any} */ held) => object({ control: "object", shape: shapes[variantOf(spec, held)], tag }, held, scope, showing);
  let inner = shaped(value);
  const usual = usualOf(spec, scope);
  if (!usual) return inner;
  const words = Object.fromEntries(Object.entries(shapes).map(([kind, shape]) => [kind, shapeOf(scope, shape).noun ?? kind]));
  const kinds = field({ ...usual, words, wide: true }, variantOf(spec, value), scope);
  let all = {};
  kinds.element.addEventListener("edit", () => {
    const kind = kinds.read();
    const keys = shapeOf(scope, shapes[kind]).fields.map((each) => each.key);
    all = { ...all, ...inner.read(), [tag]: kind };
    const next = shaped(Object.fromEntries(Object.entries(all).filter(([key]) => keys.includes(key) && (key !== tag || kind !== usual.default))));
    inner.element.replaceWith(next.element);
    inner = next;
  });
  return { element: el("div", { class: "object" }, kinds.element, inner.element), read: () => inner.read(), find: (place) => inner.find?.(place) };
}
