/** The file box: says what a file is, asks where it goes, and shows what came in and what was left out. */

import { need } from "../dom.js";
import { UNREACHABLE } from "../post.js";
import { announce, call, changeList, el, Refused, world } from "./client.js";
import { destination } from "./destinations.js";

/**
 * @typedef {import("./destinations.js").Identified} Identified
 * @typedef {{ kind: string, name: string, table: string | null, saved: import("./client.js").Saved | null,
 *   notes: string[], left_out: string[] }} Imported
 */

/** @type {Record<string, string>} */
const KINDS = { world: "A world", game: "A game", hero: "A hero", card: "A character card", lorebook: "A lorebook" };
const SHOWN_CHANGES = 50;

const box = need("#upload", HTMLElement);
const drop = need("#drop", HTMLElement);
const status = need("#upload-status", HTMLElement);
const step = need("#upload-step", HTMLElement);
const input = need("#file", HTMLInputElement);
/** @type {File | undefined} */
let latest;

/**
 * @param {string} url
 * @param {File} file
 * @param {Record<string, string>} [params]
 */
async function send(url, file, params = {}) {
  const headers = { accept: "application/json", "content-type": "application/octet-stream" };
  const address = `${url}?${new URLSearchParams({ ...params, name: file.name })}`;
  const response = await fetch(address, { method: "POST", headers, body: file }).catch(() => {
    throw new Error(`${UNREACHABLE} If the file is a folder, zip it. If it has changed, choose it again.`);
  });
  const reply = await response.json().catch(() => ({ message: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Refused(reply);
  return reply;
}

/** @param {unknown} error */
function fault(error) {
  const lines = (error instanceof Error ? error.message : String(error)).split("\n");
  return el("div", { class: "alert", role: "alert" }, ...lines.map((line) => el("p", {}, line)));
}

/**
 * @param {string} title
 * @param {string} under
 */
function heading(title, under) {
  return el("header", {}, el("h2", {}, title), el("small", {}, under));
}

/** @param {HTMLElement} card */
function show(card) {
  status.textContent = "";
  card.className = "card found";
  card.tabIndex = -1;
  step.replaceChildren(card);
  card.focus();
}

/** @param {File | undefined} file */
async function take(file) {
  if (!file) return;
  latest = file;
  step.replaceChildren();
  status.textContent = `Reading ${file.name}…`;
  try {
    const limit = Number(box.dataset.maxBytes);
    if (file.size > limit) throw new Error(`A file can be at most ${limit / 2 ** 20} MB.`);
    const found = await send("/api/studio/identify", file);
    const fields = await destination(found);
    if (latest === file) ask(file, found, fields);
  } catch (error) {
    if (latest === file) show(el("div", {}, heading("This cannot be imported", file.name), fault(error)));
  }
}

/**
 * @param {File} file
 * @param {Identified} found
 * @param {Node[]} fields
 */
function ask(file, found, fields) {
  const whole = found.kind === "world" || found.kind === "game";
  const button = el("button", { class: "primary" }, whole ? `Import as a new ${found.kind}` : "Import");
  const [row, trouble] = [el("div", { class: "row" }, button), el("div", { class: "choices" })];
  const form = el("form", {}, heading(found.name, `${KINDS[found.kind]} · ${found.summary}`), ...fields, trouble, row);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    const given = new FormData(form, event.submitter);
    const { into, ...params } = /** @type {Record<string, string>} */ (Object.fromEntries(given));
    if (params.adventure === "--") params.no_story = "true";
    if (params.adventure?.startsWith("-")) delete params.adventure;
    form.ariaBusy = "true";
    status.textContent = `Importing ${found.name}…`;
    try {
      report(await send(into ? `/api/studio/worlds/${into}/import` : "/api/studio/import", file, params));
    } catch (error) {
      status.textContent = "";
      trouble.replaceChildren(fault(error));
      if (error instanceof Refused && error.code === "unsound" && found.kind === "world") {
        const anyway = el("button", { name: "unfinished", value: "true" }, "Import it anyway, to mend in the Studio");
        row.replaceChildren(anyway);
        anyway.focus();
      }
    }
    form.ariaBusy = null;
  });
  show(form);
}

/** @param {Imported} done */
function report({ kind, name, table, saved, notes, left_out }) {
  const isNew = saved?.version === 1;
  const here = saved && saved.id === world.id;
  const link = table ? [`/tables/${table}`, "To the table"] : [`/studio/worlds/${saved?.id}`, `Open ${saved?.name}`];
  const changes = saved?.changes ?? [];
  /** @type {HTMLElement} */
  const card = el(
    "div",
    {},
    heading(`${name} is in`, saved && !isNew ? `${saved.name}, version ${saved.version}` : (KINDS[kind] ?? kind)),
    ...notes.map((note) => el("p", {}, note)),
    isNew && saved.problems.length > 0 && el("p", {}, "It cannot be played until its problems are mended."),
    left_out.length > 0 &&
      el("div", {}, el("h3", {}, "Left out"), el("ul", { class: "plain" }, ...left_out.map((each) => el("li", {}, each)))),
    changes.length > 0 &&
      el(
        "details",
        {},
        el("summary", {}, `What changed (${changes.length > SHOWN_CHANGES ? `${SHOWN_CHANGES} of ` : ""}${changes.length})`),
        changeList(changes.slice(0, SHOWN_CHANGES)),
      ),
    el(
      "div",
      { class: "row" },
      !here && el("a", { class: "press primary", href: link[0] }, link[1]),
      kind === "game" && notes.length > 0 && el("a", { class: "press", href: `/tables/${table}/party#people` }, "The party"),
      saved && !isNew && el("button", { onclick: () => undo(saved, name, card) }, "Undo the import"),
    ),
  );
  show(card);
  if (here) announce(saved);
}

/**
 * @param {import("./client.js").Saved} saved
 * @param {string} name
 * @param {HTMLElement} card
 */
async function undo(saved, name, card) {
  try {
    const after = await call("POST", `/api/studio/worlds/${saved.id}/versions/${saved.version}/undo`);
    show(el("div", {}, heading(`${name} is out again`, `${after.name}, version ${after.version}`)));
    if (after.id === world.id) announce(after);
  } catch (error) {
    card.querySelector(".alert")?.remove();
    card.append(fault(error));
  }
}

function takeChosen() {
  take(input.files?.[0]);
  input.value = ""; // so that the same file can be chosen again, once it is mended
}

input.addEventListener("change", takeChosen);
if (input.files?.length) takeChosen(); // on a slow line, it can be chosen before this script has come
// A file dropped just beside the box would otherwise replace the page.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.toggle("over", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files[0]);
  });
}
