/** A section of the Studio. The address says which entry is open, so it can be linked to and gone back from. */

import { need } from "../dom.js";
import { call, el, onSaved, query, world } from "./client.js";
import { openEditor } from "./editor.js";
import { say, sayWhy } from "./frame.js";
import { addressOf, markCurrent, rehearsed, showList } from "./list.js";
import { inventedRows, openInvented } from "./own.js";

const section = need("[data-section]", HTMLElement).dataset.section;
const pane = need("#editor", HTMLElement);
const mounted = new Set();

/** @type {import("./list.js").Listing} */
let listing;
/** @type {import("./editor.js").Editor | null} */
let editor = null;
let opening = 0;

async function refresh() {
  const [fresh, invented] = await Promise.all([call("GET", `sections/${section}`), section === "abilities" ? inventedRows() : []]);
  listing = fresh;
  listing.lists[0]?.rows.push(...invented);
  world.version = listing.version;
  for (const heading of document.querySelectorAll("#section-title, .areas [aria-current]")) {
    heading.textContent = listing.section.title;
  }
  showList(listing);
}

/**
 * The innermost entry or group of settings that holds a path.
 * @param {string[]} path
 * @returns {import("./editor.js").Subject | undefined}
 */
function subjectAt(path) {
  const starts = (/** @type {string[]} */ prefix) => prefix.every((key, depth) => path[depth] === key);
  for (const list of listing.lists.toReversed().filter((each) => starts(each.path))) {
    const key = path[list.path.length];
    const row = list.rows.find((each) => each.key === key);
    const address = [...list.path, key ?? ""];
    if (row || key === "") return { address, path: address, title: row?.name ?? `New ${list.one}`, list, row };
  }
  const group = listing.section.settings.find(
    (each) => starts(each.path) && (!each.only.length || each.only.includes(path[each.path.length] ?? "")),
  );
  return group && { address: addressOf(group), path: group.path, title: group.title, only: group.only };
}

/** @param {boolean} [takesFocus] */
async function openFromAddress(takesFocus = true) {
  const [path, mine] = [new URLSearchParams(location.search).getAll("path"), ++opening];
  const subject = subjectAt(path);
  const left = document.querySelector("#index [aria-current]");
  markCurrent(subject?.address ?? []);
  const opened = subject?.row?.own ? openInvented(subject.row.own, go) : subject && (await openEditor(subject, go));
  if (mine !== opening) return;
  editor = opened ?? null;
  pane.replaceChildren(...(editor ? [editor.element] : []));
  const focus = editor?.element.querySelector(path.at(-1) === "" ? "input" : "h2") ?? left;
  if (takesFocus && focus instanceof HTMLElement) focus.focus();
}

/** @type {import("./editor.js").Go} */
function go(address, { once = false } = {}) {
  const url = address.length ? `?${query(address)}` : location.pathname;
  history[once ? "replaceState" : "pushState"](null, "", url);
  if (!once) openFromAddress().catch(sayWhy);
}

/** @param {string} id */
async function togglePanel(id) {
  for (const panel of document.querySelectorAll("aside.panel")) {
    const opens = panel.id === id && panel.hasAttribute("hidden");
    panel.toggleAttribute("hidden", !opens);
    const button = need(`.bar [data-panel=${panel.id}]`, HTMLElement);
    button.ariaExpanded = String(opens);
    if (panel.id === id) (opens ? need("h2", HTMLElement, panel) : button).focus();
  }
  if (!id || mounted.has(id)) return;
  const { mount } = await (id === "hob" ? import("./hob.js") : import("./library.js"));
  mounted.add(id);
  await mount(need(`#${id} > div`, HTMLElement), { part: listing.lists[0]?.path.at(-1) ?? "abilities" });
}

/** @param {HTMLButtonElement} button */
async function runScenarios(button) {
  button.disabled = true;
  button.textContent = "Running…";
  try {
    /** @type {{ name: string, failures: string[] }[]} */
    const results = await call("POST", "rehearse");
    for (const { name, failures } of results) rehearsed.set(name, failures);
    const failed = results.filter((result) => result.failures.length).length;
    say(`${results.length - failed} passed, ${failed} failed.`);
  } finally {
    showList(listing);
  }
}

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("[data-address], [data-panel], #run") : null;
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (target.dataset.panel) togglePanel(target.dataset.panel).catch(sayWhy);
  else if (target.dataset.address) {
    if (!matchMedia("(width >= 96rem)").matches) togglePanel("");
    go(new URLSearchParams(target.dataset.address).getAll("path"));
  } else if (target instanceof HTMLButtonElement) runScenarios(target).catch(sayWhy);
});
addEventListener("popstate", () => openFromAddress().catch(sayWhy));
document.addEventListener("shared", () => refresh().catch(sayWhy));

onSaved(async () => {
  rehearsed.clear();
  try {
    await refresh();
    if (!(await editor?.catchUp(subjectAt(new URLSearchParams(location.search).getAll("path"))))) {
      await openFromAddress(pane.contains(document.activeElement) || document.activeElement === document.body);
    }
  } catch (error) {
    sayWhy(error);
  }
});

try {
  await refresh();
  await openFromAddress(false);
} catch (error) {
  need("#rows", HTMLElement).append(el("p", { class: "alert", role: "alert" }, error instanceof Error && error.message));
}
