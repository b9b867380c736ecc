/** The composer's form, its live summary, and filling it in from a description. */

import { call, el, icon } from "./client.js";

/**
 * @typedef {{ name: string, text: string }} Line
 * @typedef {{ stat: number, chances: { passes: number, cleanly: number }[] }} OddsRow
 * @typedef {{ rules: string[], stats: Line[], power: string, difficulties: string[], odds: OddsRow[], powers: Line[],
 *   contents: string }} Summary
 */

const API = "/api/studio/compose";
const DRAFT = "composer";
const PLAIN = ["name", "premise", "roll", "powers", "power", "fights"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byId("choices"));
const describing = /** @type {HTMLFormElement} */ (byId("describe"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
/** @param {Element} row */
const controls = (row) => [.../** @type {NodeListOf<HTMLInputElement>} */ (row.querySelectorAll("[data-key]"))];
/**
 * @param {Element} row
 * @param {string} key
 */
const box = (row, key) => /** @type {HTMLInputElement} */ (row.querySelector(`[data-key=${key}]`));
/** @param {"stat" | "track"} kind */
const rows = (kind) => [...byId(`${kind}s`).children];

/** @type {HTMLInputElement | undefined} The box with the name of what pays, so that renaming it keeps the choice. */
let paying;
const payers = () => [...rows("track").map((row) => box(row, "name")), field("health")];

/**
 * @param {"stat" | "track"} kind
 * @param {Record<string, unknown>} [values]
 */
function addRow(kind, values = {}) {
  const template = /** @type {HTMLTemplateElement} */ (byId(kind));
  const row = /** @type {Element} */ (template.content.firstElementChild?.cloneNode(true));
  for (const control of controls(row)) control.value = String(values[control.dataset.key ?? ""] ?? control.value);
  row.querySelector("button")?.addEventListener("click", () => {
    row.remove();
    changed();
    byId(`add-${kind}`).focus();
  });
  return byId(`${kind}s`).appendChild(row);
}

function read() {
  /** @param {HTMLInputElement} control */
  const pair = (control) => [control.dataset.key, control.type === "number" ? Number(control.value) : control.value];
  /** @param {"stat" | "track"} kind */
  const entries = (kind) => rows(kind).map((row) => Object.fromEntries(controls(row).map(pair)));
  return {
    ...Object.fromEntries(PLAIN.map((name) => [name, field(name).value])),
    stats: entries("stat"),
    tracks: entries("track"),
    health: { name: field("health").value, size: Number(field("health_size").value) },
    pays: paying?.isConnected ? paying.value : "",
    loose: field("loose").value === "true",
  };
}

/** @param {Record<string, any>} choices */
function fill(choices) {
  for (const name of [...PLAIN, "loose"]) field(name).value = String(choices[name]);
  field("health").value = choices.health.name;
  field("health_size").value = choices.health.size;
  for (const kind of /** @type {const} */ (["stat", "track"])) {
    byId(`${kind}s`).replaceChildren();
    for (const entry of choices[`${kind}s`]) addRow(kind, entry);
  }
  paying = payers().find((name) => choices.pays && name.value.toLowerCase() === choices.pays.toLowerCase());
  changed();
}

let timer = 0;
let asked = 0;

function changed() {
  for (const kind of /** @type {const} */ (["stat", "track"])) {
    const all = rows(kind);
    byId(`add-${kind}`).toggleAttribute("disabled", all.length >= Number(byId(`${kind}s`).dataset.most));
    for (const row of all) {
      const remove = row.querySelector("button");
      remove?.setAttribute("aria-label", `Remove ${box(row, "name").value || `this ${kind}`}`);
      remove?.toggleAttribute("disabled", kind === "stat" && all.length === 1);
    }
  }
  field("pays").replaceChildren(
    el("option", { value: "" }, "No track"),
    ...payers().map((name, place) => el("option", { value: place, selected: name === paying }, name.value || "Unnamed")),
  );
  sessionStorage.setItem(DRAFT, JSON.stringify(read()));
  clearTimeout(timer);
  timer = setTimeout(summarise, asked++ ? 200 : 0);
}

async function summarise() {
  const turn = asked;
  // A row that is still being filled in is no fault yet.
  byId("summary").classList.toggle("stale", !form.checkValidity());
  if (!form.checkValidity()) return;
  try {
    const summary = await call("POST", `${API}/summary`, read());
    if (turn === asked) show(summary);
  } catch (error) {
    if (turn === asked) complain(error);
  }
}

/** @param {unknown} error */
function complain(error) {
  byId("summary").classList.add("stale");
  byId("trouble").hidden = false;
  byId("trouble").textContent = /** @type {Error} */ (error).message;
}

/** @param {Summary} summary */
function show(summary) {
  const powers = summary.powers.flatMap(({ name, text }) => [el("dt", {}, name), el("dd", {}, text)]);
  const open = byId("summary").querySelector("details")?.open;
  byId("trouble").hidden = true;
  byId("summary").replaceChildren(
    el("p", {}, summary.rules[0]),
    oddsTable(summary),
    ...summary.rules.slice(1).map((rule) => el("p", {}, rule)),
    el(
      "details",
      { open },
      el("summary", {}, `${summary.powers.length} ${field("powers").value} to start with`, icon("chevron")),
      el("dl", {}, ...powers),
    ),
    el("p", {}, summary.contents),
  );
  field("power").placeholder = summary.power;
  for (const [place, row] of rows("stat").entries()) {
    box(row, "when").placeholder = summary.stats[place]?.text ?? "";
  }
}

/** @param {Summary} summary */
function oddsTable({ difficulties, odds }) {
  /** @param {number} chance Only what is certain shows as 0% or 100%. */
  const percent = (chance) => `${chance % 1 ? Math.min(Math.max(Math.round(chance * 100), 1), 99) : chance * 100}%`;
  const hasCosts = odds.some((row) => row.chances.some(({ passes, cleanly }) => cleanly < passes));
  const lines = odds.map(({ stat, chances }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, String(stat).replace("-", "−")),
      ...chances.map(({ passes, cleanly }) =>
        el("td", {}, percent(passes), hasCosts && el("small", {}, `${percent(cleanly)} clean`)),
      ),
    ),
  );
  const heads = ["Stat", ...difficulties].map((name) => el("th", { scope: "col" }, name));
  return el(
    "table",
    {},
    el("caption", {}, "A new hero’s chance to pass"),
    el("thead", {}, el("tr", {}, ...heads)),
    el("tbody", {}, ...lines),
  );
}

/**
 * One request at a time from a form, so that a double tap makes one world.
 * @param {HTMLFormElement} sender
 * @param {(button: HTMLButtonElement | null) => Promise<void>} send
 */
function onSubmit(sender, send) {
  sender.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (sender.ariaBusy) return;
    sender.ariaBusy = "true";
    await send(/** @type {HTMLButtonElement | null} */ (event.submitter));
    sender.ariaBusy = null;
  });
}

onSubmit(describing, async () => {
  const [reading, before] = [byId("reading"), read()];
  reading.replaceChildren(el("p", { class: "fine" }, "Reading it…"));
  try {
    const found = await call("POST", `${API}/choices`, Object.fromEntries(new FormData(describing)));
    const done = found.by_model ? "The model filled in the choices below." : "The choices below are filled in.";
    const putBack = () => {
      fill(before);
      reading.replaceChildren();
      field("name").focus();
    };
    fill(found.choices);
    reading.replaceChildren(
      ...found.notices.map((/** @type {string} */ notice) => el("p", { class: "alert" }, notice)),
      el("p", {}, done, found.guessed.length > 0 && " These are guesses:"),
      el("ul", {}, ...found.guessed.map((/** @type {string} */ guess) => el("li", {}, guess))),
      el("div", {}, el("button", { type: "button", class: "quiet", onclick: putBack }, icon("undo"), "Undo this")),
    );
  } catch (error) {
    reading.replaceChildren(el("p", { class: "alert" }, /** @type {Error} */ (error).message));
  }
});

let made = false;
onSubmit(form, async (button) => {
  if (made) return;
  try {
    const { id } = await call("POST", API, read());
    made = true;
    sessionStorage.removeItem(DRAFT);
    location.assign(button?.value === "play" ? `/?world=${id}#new` : `/studio/worlds/${id}/abilities`);
  } catch (error) {
    complain(error);
  }
});
addEventListener("pageshow", () => {
  made = false;
});

// Enter in a box would otherwise make the world half chosen.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
});
form.addEventListener("input", (event) => {
  if (event.target === field("pays")) paying = field("pays").value ? payers()[Number(field("pays").value)] : undefined;
  if (event.target === field("powers")) field("power").value = "";
  changed();
});
for (const kind of /** @type {const} */ (["stat", "track"])) {
  byId(`add-${kind}`).addEventListener("click", () => {
    box(addRow(kind), "name").focus();
    changed();
  });
}
fill(JSON.parse(sessionStorage.getItem(DRAFT) ?? form.dataset.start ?? ""));
