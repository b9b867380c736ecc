/** The library, beside the list: search it, read an entry, tick some and add them. */

import { announce, call, changeList, el, icon, onSaved } from "./client.js";
import { counted, fittings, folded } from "./fitted.js";

/**
 * @typedef {{ id: string, name: string, kind: string, level: number | null, lists: string[], gist: string,
 *   in_world: boolean }} Row
 * @typedef {{ library: string, libraries: { id: string, name: string }[], credit: string, kinds: string[],
 *   lists: string[], levels: number[], entries: Row[] }} Found
 */

const PARTS = {
  abilities: "Abilities",
  conditions: "Conditions",
  gear: "Gear",
  bestiary: "Bestiary",
  classes: "Classes",
  peoples: "Peoples",
  cards: "Rule cards",
};
const PAGE = 60;
const TYPING_MS = 150;

/** @param {string} id */
const spaced = (id) => id.replaceAll("_", " ");

/** @param {unknown} error */
const alertOf = (error) => el("p", { class: "alert" }, error instanceof Error ? error.message : String(error));

/**
 * Keeps what was chosen, if it is still on offer. One with nothing to choose from is hidden.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each a value and a label.
 */
function offer(select, options, chosen = select.value) {
  select.replaceChildren(...options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));
  select.hidden = options.length < 2;
}

/**
 * @param {HTMLElement} container
 * @param {{ part: string }} looking
 */
export async function mount(container, { part: first }) {
  /** @param {string} label */
  const select = (label) => el("select", { "aria-label": label });
  const [source, part, level, kind, list] = [select("Library"), select("Part"), select("Level"), select("Kind"), select("List")];
  const words = el("input", { type: "search", placeholder: "Search by words", "aria-label": "Search the library", maxlength: 200 });
  const all = el("input", { type: "checkbox", onchange: tickAll });
  const count = el("span", { role: "status", class: "fine" });
  const rows = el("ul", { class: "shelf" });
  const more = el("button", { type: "button", hidden: true, onclick: showMore }, "Show more");
  const credit = el("p", { class: "fine" });
  const outcome = el("div", { class: "outcome", role: "status", tabindex: -1 });
  const add = el("button", { type: "button", class: "primary", onclick: addTicked });
  const clear = el("button", { type: "button", class: "quiet", onclick: untick }, "Untick all");

  /** @type {Row[]} */
  let entries = [];
  /** Ticks outlast a search, so that several can be gathered. @type {Set<string>} */
  const ticked = new Set();
  let asked = 0;
  let timer = 0;
  let busy = false;

  async function search(shown = PAGE) {
    const number = ++asked;
    const [least, most] = level.value.split("-");
    const given = { library: source.value, part: part.value, words: words.value, kind: kind.value, list: list.value };
    const query = Object.entries({ ...given, min_level: least ?? "", max_level: most ?? "" }).filter(([, value]) => value);
    try {
      /** @type {Found} */
      const found = await call("GET", `library?${new URLSearchParams(query)}`);
      if (number === asked) show(found, shown);
    } catch (error) {
      if (number === asked) outcome.replaceChildren(alertOf(error));
    }
  }

  /**
   * @param {Found} found
   * @param {number} shown
   */
  function show(found, shown) {
    offer(source, found.libraries.map(({ id, name }) => [id, name]), found.library);
    offer(kind, [["", "Any kind"], ...found.kinds.map((name) => [name, name])]);
    offer(list, [["", part.value === "abilities" ? "Any list" : "Any tag"], ...found.lists.map((id) => [id, spaced(id)])]);
    const upTo = found.levels.slice(1, -1).map((each) => [`0-${each}`, `Up to level ${each}`]);
    offer(level, [["", "Any level"], ...found.levels.map((each) => [`${each}-${each}`, `Level ${each}`]), ...upTo]);
    entries = found.entries;
    for (const entry of entries) if (entry.in_world) ticked.delete(entry.id);
    const here = entries.filter((entry) => entry.in_world).length;
    count.textContent = entries.length ? `${entries.length} found${here ? `, ${here} already here` : ""}` : "Nothing found";
    credit.textContent = found.credit;
    rows.replaceChildren(...entries.slice(0, shown).map(rowOf));
    showTicks();
  }

  function showMore() {
    const next = entries.slice(rows.children.length, rows.children.length + PAGE).map(rowOf);
    rows.append(...next);
    next[0]?.querySelector("summary")?.focus();
    showTicks();
  }

  /** @param {Row} entry */
  function rowOf(entry) {
    const tick = el("input", { type: "checkbox", value: entry.id, "aria-label": `Add ${entry.name}`, disabled: entry.in_world });
    tick.onchange = () => {
      ticked[tick.checked ? "add" : "delete"](entry.id);
      showTicks();
    };
    const filing = [entry.kind, entry.level === null ? "" : `level ${entry.level}`].filter(Boolean).join(", ");
    const body = el("div", {});
    const summary = el(
      "summary",
      {},
      el("span", {}, el("strong", {}, entry.name), " ", el("small", {}, filing)),
      entry.in_world && el("span", { class: "tag" }, "In this world"),
      icon("chevron"),
      el("small", { class: "gist" }, entry.gist),
    );
    const whole = el("details", {}, summary, body);
    whole.ontoggle = () => whole.open && read(entry, body);
    return el("li", {}, el("label", {}, tick), whole);
  }

  /**
   * @param {Row} entry
   * @param {HTMLElement} body
   */
  async function read(entry, body) {
    body.replaceChildren(el("p", { class: "fine" }, "Reading…"));
    try {
      const whole = await call("GET", `library/${part.value}/${entry.id}?library=${source.value}`);
      const brings = whole.brings.length && folded(`Brings ${whole.brings.length} more along`, whole.brings.length <= 3, changeList(whole.brings));
      body.replaceChildren(
        el("p", {}, whole.description),
        el("p", { class: "said" }, whole.sentence),
        el("p", { class: "fine" }, entry.lists.map(spaced).join(", ")),
        ...(brings ? [brings] : []),
        ...fittings(whole),
      );
    } catch (error) {
      body.replaceChildren(alertOf(error));
    }
  }

  const addable = () => entries.filter((entry) => !entry.in_world);

  function showTicks() {
    for (const box of rows.querySelectorAll("input")) box.checked = box.disabled || ticked.has(box.value);
    const on = addable().filter((entry) => ticked.has(entry.id)).length;
    all.disabled = addable().length === 0;
    all.checked = on > 0 && on === addable().length;
    all.indeterminate = on > 0 && !all.checked;
    add.textContent = busy ? "Adding…" : ticked.size ? `Add ${ticked.size}` : "Tick some to add";
    add.disabled = busy || ticked.size === 0;
    clear.hidden = ticked.size === 0;
    more.hidden = rows.children.length >= entries.length;
  }

  function tickAll() {
    for (const entry of addable()) ticked[all.checked ? "add" : "delete"](entry.id);
    showTicks();
  }

  function untick() {
    ticked.clear();
    showTicks();
  }

  async function addTicked() {
    const ids = [...ticked];
    busy = true;
    showTicks();
    try {
      const added = await call("POST", "library", { library: source.value, part: part.value, ids });
      const number = ids.length - added.refused.length;
      const said = number ? `Added ${counted(number, "entry", "entries")}.` : "Nothing was added.";
      for (const id of ids) ticked.delete(id);
      if (added.changes.length) announce(added);
      outcome.replaceChildren(el("strong", {}, said), ...fittings(added));
    } catch (error) {
      outcome.replaceChildren(alertOf(error));
    }
    busy = false;
    showTicks();
    outcome.focus();
  }

  function startOver() {
    level.value = kind.value = list.value = "";
    outcome.replaceChildren();
    ticked.clear();
    search();
  }

  offer(part, Object.entries(PARTS), first in PARTS ? first : "abilities");
  source.onchange = part.onchange = startOver;
  level.onchange = kind.onchange = list.onchange = () => search();
  words.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => search(), TYPING_MS);
  };
  onSaved(() => {
    outcome.replaceChildren();
    search(Math.max(rows.children.length, PAGE));
  });
  container.classList.add("library");
  container.append(
    el(
      "div",
      { class: "pages" },
      el("div", { class: "filters", role: "search" }, el("div", {}, source, part), words, el("div", {}, level, kind, list)),
      outcome,
      el("div", { class: "tally" }, el("label", { class: "tick" }, all, "Tick all"), count),
      rows,
      more,
      credit,
    ),
    el("footer", {}, clear, add),
  );
  showTicks();
  await search();
}
