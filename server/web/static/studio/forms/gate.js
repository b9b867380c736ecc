/** A formula that must hold, picked as words where words can say it. */

import { el } from "../client.js";
import { asFormula, inWords, VERBS } from "./clauses.js";
import { formula, number, text } from "./inputs.js";
import { adder, edited, focusIn, nameAmong, tellOfEdit, tool, wordsIn } from "./parts.js";
import { choice } from "./picking.js";

/**
 * @import { Control, Scope, Spec } from "./parts.js"
 * @import { Clause, Gate, Verb } from "./clauses.js"
 */

const EVERY_VERB = Object.values(VERBS).flat();

/** @param {Verb} verb @param {Spec} spec @param {Scope} scope */
const isOffered = (verb, spec, scope) => (spec.aimed || !verb.aimed) && (!verb.of || verb.of === "flags" || wordsIn(verb.of).some((list) => scope.list(list).length));

/** @param {Clause} clause @param {Spec} spec @param {Scope} scope @param {() => unknown} remove */
function row(clause, spec, scope, remove) {
  const verbs = el("select", { "aria-label": `${spec.label}: test` });
  for (const [label, group] of Object.entries(VERBS)) {
    const offered = group.filter((verb) => verb === clause.verb || isOffered(verb, spec, scope));
    const options = offered.map((verb) => el("option", { value: verb.formula, selected: verb === clause.verb }, verb.words));
    if (options.length) verbs.append(el("optgroup", { label }, ...options));
  }
  const rest = el("div", { class: "clause-rest" });
  const verb = () => EVERY_VERB.find((each) => each.formula === verbs.value) ?? clause.verb;
  /** @type {Control | undefined} */
  let which;
  /** @type {Control | undefined} */
  let count;
  let of = clause.verb.of;
  /** @param {string | undefined} id @param {number | undefined} many */
  function draw(id, many) {
    of = verb().of;
    if (of === "flags") which = text({ control: "text", suggest: of, is_id: true }, id, scope);
    else which = of ? choice({ control: "choice", of, required: true }, id, scope) : undefined;
    count = verb().formula.includes("N") ? number({ control: "number" }, many ?? 1) : undefined;
    which?.input?.setAttribute("aria-label", `${spec.label}: which`);
    count?.input?.setAttribute("aria-label", `${spec.label}: number`);
    rest.replaceChildren(...[which, count].flatMap((each) => (each ? [each.element] : [])));
  }
  verbs.addEventListener("change", () => {
    draw(verb().of === of ? which?.read() : undefined, count?.read());
    edited(verbs);
  });
  draw(clause.id, clause.count);
  const element = el("li", { class: "clause" }, el("div", {}, verbs, rest), tool("close", "Remove this requirement", remove));
  return { element, read: () => ({ verb: verb(), id: which?.read(), count: count?.read() }) };
}

/** @param {Spec} spec @param {any} value @param {Scope} scope @returns {Control} */
export function gate(spec, value, scope) {
  const element = el("div", { class: "gate" });
  /** @type {() => any} */
  let read;

  // `@slot >= 3` has the form of a stat's test, but names none. Any word can be a flag.
  const fits = (/** @type {Clause} */ { verb, id }) =>
    (spec.aimed || !verb.aimed) && (!verb.of || verb.of === "flags" || nameAmong({ control: "choice", of: verb.of }, scope, id) !== undefined);
  const parse = (/** @type {any} */ written) => inWords(String(written ?? ""), fits);
  /** @param {string} words @param {() => unknown} show */
  const switcher = (words, show) => {
    const onclick = () => {
      show();
      focusIn(element);
    };
    return el("button", { type: "button", class: "aside", onclick }, words);
  };

  /** @param {any} written @param {Gate} said */
  function showWords(written, said) {
    /** @type {ReturnType<typeof row>[]} */
    const rows = [];
    const list = el("ul");
    const ways = [el("option", { value: "and" }, "All of these"), el("option", { value: "or", selected: said.join === "or" }, "Any of these")];
    const join = el("select", { "aria-label": `${spec.label}: all or any`, onchange: tellOfEdit }, ...ways);
    const none = el("span", { class: "fine" }, spec.none);
    function tidy() {
      join.hidden = rows.length < 2;
      none.hidden = rows.length > 0;
    }
    /** @param {Clause} clause */
    function add(clause) {
      const made = row(clause, spec, scope, () => {
        rows.splice(rows.indexOf(made), 1);
        made.element.remove();
        tidy();
        more.focus();
        edited(element);
      });
      rows.push(made);
      return list.appendChild(made.element);
    }
    const more = adder("Add a requirement", () => {
      focusIn(add({ verb: /** @type {Verb} */ (EVERY_VERB.find((verb) => isOffered(verb, spec, scope))) }));
      tidy();
      edited(element);
    });
    said.clauses.forEach(add);
    tidy();
    read = () => {
      const now = asFormula({ join: join.value === "or" ? "or" : "and", clauses: rows.map((each) => each.read()) });
      return now === asFormula(said) ? written : now || undefined;
    };
    element.replaceChildren(join, list, el("div", { class: "row" }, none, more, switcher("Write a formula", () => showFormula(read()))));
  }

  /** @param {any} written */
  function showFormula(written) {
    const typed = formula(spec, written, scope);
    typed.input?.setAttribute("aria-label", `${spec.label}: formula`);
    const back = switcher("Pick as words", () => show(read()));
    const note = el("span", { class: "fine" }, "Only a formula can say this.");
    const tidy = () => {
      back.hidden = !parse(read());
      note.hidden = !back.hidden;
    };
    read = typed.read;
    typed.element.addEventListener("edit", tidy);
    tidy();
    element.replaceChildren(typed.element, el("div", { class: "row" }, back, note));
  }

  /** @param {any} written */
  function show(written) {
    const said = parse(written);
    if (said) showWords(written, said);
    else showFormula(written);
  }

  show(value ?? undefined);
  return { element, read: () => read() };
}
