/** A section's list: searched, filtered and sorted here, and drawn a screenful at a time. */

import { need } from "../dom.js";
import { el, query } from "./client.js";
import { hasDraft } from "./drafts.js";

/**
 * @typedef {{ key: string, name: string, line: string, kind: string, level: number | null, words: string,
 *   problems: number, own?: import("./own.js").Invented, found?: string }} Row
 * @typedef {{ title: string, one: string, path: string[], blank: Record<string, any>, omit: string[], rows: Row[] }} Rows
 * @typedef {{ title: string, path: string[], only: string[] }} Settings
 * @typedef {{ version: number, section: { id: string, title: string, settings: Settings[] }, lists: Rows[] }} Listing
 */

const AT_A_TIME = 80;
const FEW = 12;
const OWN = "\0own";
const [settings, sift, rows] = [need("#settings", HTMLElement), need("#sift", HTMLElement), need("#rows", HTMLElement)];
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const redraw = () => draw(false);
const search = el("input", { type: "search", "aria-label": "Search", placeholder: "Search", oninput: redraw });
const kind = el("select", { "aria-label": "Kind", onchange: redraw });
const level = el("select", { "aria-label": "Level", onchange: redraw });
const order = el("select", { "aria-label": "Sort", onchange: redraw });
const watcher = new IntersectionObserver(
  (seen) => {
    for (const { target, isIntersecting } of seen) if (isIntersecting) target.dispatchEvent(new Event("click"));
  },
  { root: need("#index", HTMLElement), rootMargin: "600px" },
);

/** @type {Listing} */
let listing;
/** @type {string[]} */
let current = [];
/** What the last run of each scenario found wrong. @type {Map<string, string[]>} */
export const rehearsed = new Map();

/** @param {Settings} group */
export function addressOf(group) {
  return [...group.path, ...group.only.slice(0, 1)];
}

/** @param {Listing} fresh */
export function showList(fresh) {
  listing = fresh;
  const all = listing.lists.flatMap((list) => list.rows);
  const levels = [...new Set(all.flatMap((row) => row.level ?? []))].sort((a, b) => a - b);
  const kinds = [...new Set(all.flatMap((row) => row.kind || []))].sort(byName);
  const hasLevels = listing.section.id === "abilities";
  fill(kind, [["", "All kinds"], ...kinds.map((each) => [each, each]), ...(hasLevels ? [[OWN, "A character's own"]] : [])]);
  fill(level, [["", "All levels"], ...levels.map((each) => [String(each), `Level ${each}`])]);
  fill(order, [hasLevels ? ["level", "By level"] : ["", "In order"], ["name", "By name"], ["newest", "Newest"]]);
  const filters = [search, ...(kinds.length || hasLevels ? [kind] : []), ...(hasLevels ? [level] : []), order];
  if ((hasLevels || all.length > FEW) && sift.childElementCount !== filters.length) sift.replaceChildren(...filters);
  draw(true);
}

/** @param {string[]} address Of what the editor holds. */
export function markCurrent(address) {
  current = address;
  for (const link of document.querySelectorAll("#index a")) {
    link.ariaCurrent = link.getAttribute("href") === `?${query(address)}` ? "true" : null;
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options
 */
function fill(select, options) {
  const chosen = select.value;
  select.replaceChildren(...options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));
}

/** @param {boolean} inPlace Whether to keep what has been scrolled to, and the focus. */
function draw(inPlace) {
  const focused = document.activeElement?.closest("#index a")?.getAttribute("href");
  const least = inPlace ? rows.querySelectorAll("li").length : 0;
  watcher.disconnect();
  const groups = listing.section.settings.map((group) => link(addressOf(group), group.title, tagOf(addressOf(group))));
  settings.replaceChildren(...(groups.length ? [el("small", {}, "Settings"), ...groups] : []));
  rows.replaceChildren(...listing.lists.map((list) => drawList(list, least)));
  markCurrent(current);
  const again = [...document.querySelectorAll("#index a")].find((each) => each.getAttribute("href") === focused);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {Rows} list
 * @param {number} least
 */
function drawList(list, least) {
  const found = sifted(list.rows);
  const count = found.length === list.rows.length ? `${found.length}${list.title === listing.section.title ? " in all" : ""}` : `${found.length} of ${list.rows.length}`;
  const fresh = [...list.path, ""];
  const add = el("button", { type: "button", "data-address": query(fresh) }, `New ${list.one}`, tagOf(fresh));
  const run = list.path[0] === "scenarios" && found.length > 0 && el("button", { type: "button", id: "run" }, "Run all");
  const title = list.title === listing.section.title ? "" : `${list.title} `;
  const more = el("button", { type: "button", class: "quiet", onclick: () => drawMore(AT_A_TIME) }, "Show more");
  const section = el("section", {}, el("header", {}, el("h3", {}, title, el("small", {}, count)), run, add), more);
  let [drawn, heading, items] = [0, "\0", el("ul")];

  /** @param {number} many */
  function drawMore(many) {
    for (const row of found.slice(drawn, drawn + many)) {
      const under = order.value === "level" ? `${row.kind}${row.level ? ` · level ${row.level}` : ""}` : "";
      if (under !== heading) {
        [heading, items] = [under, el("ul")];
        more.before(el("div", {}, under && el("h4", {}, under), items));
      }
      const address = [...list.path, row.key];
      const line = rehearsed.get(row.key)?.[0] ?? row.line;
      items.append(el("li", {}, link(address, el("strong", {}, row.name), tagOf(address, row), el("small", {}, line))));
    }
    drawn += many;
    watcher.unobserve(more);
    if (drawn < found.length) watcher.observe(more);
    else more.remove();
  }

  drawMore(Math.max(least, AT_A_TIME));
  if (!found.length) section.append(el("p", { class: "none fine" }, whyNone(list)));
  return section;
}

/** @param {Rows} list */
function whyNone(list) {
  if (kind.value === OWN && !list.rows.some((row) => row.own)) return "No hero has invented one in this world's games.";
  return list.rows.length ? "None of these match." : "None yet.";
}

/** @param {string} text */
function plain(text) {
  return text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
}

/** @param {Row[]} all */
function sifted(all) {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const found = all.filter((row) => {
    if (kind.value === OWN ? !row.own : kind.value && row.kind !== kind.value) return false;
    if (level.value && String(row.level) !== level.value) return false;
    if (words.length) row.found ??= plain(`${row.name} ${row.key} ${row.kind} ${row.line} ${row.words}`);
    return words.every((word) => row.found?.includes(word));
  });
  if (order.value === "newest") found.reverse();
  else if (order.value) found.sort((a, b) => byName(a.name, b.name));
  if (order.value === "level") found.sort((a, b) => byName(a.kind, b.kind) || (a.level ?? 0) - (b.level ?? 0));
  if (!words.length) return found;
  // One that is called what was typed comes before those that only mention it.
  const named = new Set(found.filter((row) => words.every((word) => plain(row.name).includes(word))));
  return [...named, ...found.filter((row) => !named.has(row))];
}

/**
 * @param {string[]} address
 * @param {(Node | string | false)[]} content
 */
function link(address, ...content) {
  return el("a", { href: `?${query(address)}`, "data-address": query(address) }, ...content);
}

/**
 * @param {string[]} address
 * @param {Row} [row]
 */
function tagOf(address, row) {
  const tag = (/** @type {string} */ text, tone = "") => el("span", { class: `tag ${tone}` }, text);
  const failures = row && rehearsed.get(row.key);
  if (hasDraft(address)) return tag("unsaved", "waits");
  if (row?.problems) return tag(row.problems > 1 ? `${row.problems} problems` : "a problem", "refused");
  if (failures) return failures.length ? tag("fails", "refused") : tag("passes", "fair");
  return row?.own ? tag(row.own.shared ? "shared" : `${row.own.maker}'s own`) : false;
}

document.addEventListener("drafted", () => draw(true));
