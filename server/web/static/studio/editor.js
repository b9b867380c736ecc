/** The editor of one entry, or one group of settings: its form, what code makes of each edit, and saving. */

import { flawList } from "./asking.js";
import { announce, call, changeList, el, icon, query, Refused, world } from "./client.js";
import { draftAt, keepDraft, same } from "./drafts.js";
import { entryTools, usedBy } from "./entry.js";
import { openForm } from "./forms/form.js";
import { say, sayWhy } from "./frame.js";
import { latestOnly } from "./latest.js";
import { reachedFrom } from "./leading.js";
import { editsOf, save } from "./saving.js";
import { appraiser, tryIt } from "./trying.js";

/**
 * @typedef {import("./drafts.js").Json} Json
 * @typedef {{ address: string[], path: string[], title: string, only?: string[], list?: import("./list.js").Rows,
 *   row?: import("./list.js").Row }} Subject
 * @typedef {(address: string[], options?: { once?: boolean }) => void} Go With `once`, the next save opens it.
 * @typedef {{ element: HTMLElement, catchUp: (subject?: Subject) => Promise<boolean> }} Editor
 *   `catchUp` follows a save, and is false if the editor has to be opened afresh.
 */

const QUIET_MS = 250;

/**
 * @param {string} title
 * @param {Go} go
 * @param {HTMLElement[]} tools
 */
export function editorHeader(title, go, ...tools) {
  const back = el("button", { type: "button", class: "quiet back", "aria-label": "Back to the list", onclick: () => go([]) }, icon("chevron"));
  return el("header", {}, back, el("h2", { tabindex: "-1" }, title), ...tools);
}

/**
 * @param {Subject} subject
 * @returns {Promise<import("./drafts.js").Draft>}
 */
async function asSaved({ path, only = [], list, row }) {
  if (list && !row) return { base: world.version, original: list.blank, value: list.blank };
  const { version, value } = await call("GET", `entry?${query(path)}${only.map((key) => `&only=${key}`).join("")}`);
  return { base: version, original: value ?? {}, value: value ?? {} };
}

/**
 * @param {Subject} subject
 * @param {Go} go
 * @returns {Promise<Editor>}
 */
export async function openEditor(subject, go) {
  const { address, path, list, row } = subject;
  const draft = draftAt(address) ?? (await asSaved(subject));
  const only = subject.only?.length ? subject.only : undefined;
  const form = await openForm({ path, value: structuredClone(draft.value), only, omit: list?.omit, onChange });
  const isAbility = list?.path.join() === "abilities";
  const isDirty = () => !same(draft.value, draft.original);
  let wasRefused = false;
  let isAskedAgain = false; // while a save was under way
  const asked = () => ({ path, edits: editsOf(subject, draft) });

  const reading = el("div", { class: "reading", role: "status" });
  const follows = el("section", { class: "beside" });
  const appraisal = isAbility ? appraiser(asked) : null;
  const saveButton = el("button", { class: "primary" }, "Save");
  const discard = el("button", { type: "button", class: "quiet", onclick: discardIt }, "Discard");
  const tryButton = isAbility && el("button", { type: "button", onclick: () => tryIt(draft.value.name, asked, isDirty(), store) }, icon("die"), "Try it");
  const sheet = el("div", {}, reachedFrom(subject, draft, onChange), form.element, follows, appraisal?.element, row && draft.original.id && usedBy(path));
  const element = el(
    "form",
    { class: "editing", novalidate: true, onsubmit: submit, onkeydown: saveByKey },
    editorHeader(subject.title, go, ...entryTools(subject, draft, go)),
    el("div", { class: "sheet" }, sheet),
    el("footer", {}, reading, el("div", { class: "row" }, saveButton, tryButton, discard, appraisal?.badge)),
  );
  const look = latestOnly(QUIET_MS, () => call("POST", "preview", asked()), show, refuse);

  function onChange() {
    draft.value = form.value();
    keepDraft(address, isDirty() ? draft : null);
    discard.hidden = !isDirty();
    appraisal?.outdate();
    look();
  }

  /** @param {{ sentence: string, problems: import("./client.js").Flaw[], elsewhere: import("./client.js").Flaw[], follows: import("./client.js").Change[], failures: string[], ledger: Record<string, string> }} seen */
  function show({ sentence, problems, elsewhere, follows: changes, failures, ledger }) {
    const unplaced = form.showProblems(problems);
    // Each is shown by its field, so the foot has only the first, which leads there.
    const [first, ...others] = form.marks();
    const lead = first && el("button", { type: "button", class: "alert", onclick: first.visit }, first.text, others.length > 0 && el("small", {}, ` and ${others.length} more`));
    const skipped = list ? list.path.filter((key) => key !== "system").length + 1 : 0;
    const causes = unplaced.map(({ where, cause }) => [where.split(" › ").slice(skipped).join(" › "), cause].filter(Boolean).join(": "));
    const passes = path[0] === "scenarios" && !problems.length && !failures.length;
    const broken = elsewhere.length ? [`This would break ${elsewhere.length} other place${elsewhere.length > 1 ? "s" : ""}, listed below the form.`] : [];
    const figures = Object.entries(ledger).map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value)));
    reading.replaceChildren(
      ...(figures.length ? [el("dl", { class: "tally", "aria-label": "Ledger" }, ...figures)] : []),
      ...(sentence || passes ? [el("p", { class: "said" }, sentence || "It passes.")] : []),
      ...(lead ? [lead] : []),
      ...[...causes, ...failures, ...broken].map((text) => el("p", { class: "alert" }, text)),
      ...(changes.length ? [el("p", { class: "fine" }, `The new id goes into ${changes.length} more, listed below the form.`)] : []),
    );
    follows.replaceChildren(
      ...(elsewhere.length ? [el("h3", {}, "What this would break"), flawList(elsewhere)] : []),
      ...(changes.length ? [el("h3", {}, "What follows the new id"), changeList(changes)] : []),
    );
    if (problems.length || elsewhere.length) appraisal?.clear();
    else appraisal?.weigh();
    if (wasRefused) first?.visit();
    else if (form.element.contains(document.activeElement) && isCovered()) document.activeElement?.scrollIntoView({ block: "nearest" });
    wasRefused = false;
  }

  /** Whether the foot has grown over the control that is being typed in. */
  function isCovered() {
    const { top = 0, bottom = 0 } = document.activeElement?.getBoundingClientRect() ?? {};
    const foot = reading.getBoundingClientRect();
    return bottom > foot.top && top < foot.bottom;
  }

  /** @param {unknown} error */
  function refuse(error) {
    reading.replaceChildren(el("p", { class: "alert" }, error instanceof Refused ? error.message : String(error)));
    appraisal?.clear();
  }

  function drop() {
    keepDraft(address, null);
    go(list && !row ? [] : address);
  }

  function discardIt() {
    const restore = () => {
      keepDraft(address, draft);
      go(address);
      say("Your changes are back.");
    };
    drop();
    say("Discarded.", el("button", { class: "quiet", onclick: restore }, "Undo"));
  }

  /** @param {import("./client.js").Edit[]} more To save with it. */
  async function store(...more) {
    isAskedAgain = saveButton.disabled;
    if (isAskedAgain) return;
    saveButton.disabled = true;
    let hasMore = false;
    const sent = { ...draft };
    try {
      const saved = await save(subject, sent, more);
      if (saved === "theirs") return drop();
      if (!saved) return look();
      // What was typed while it was being saved stays a draft.
      Object.assign(draft, { base: saved.version, original: sent.value });
      const moved = list && [...list.path, sent.value.id || addedId(sent) || (saved.changes.find((each) => same(each.path.slice(0, -1), list.path) && each.kind !== "removed")?.path.at(-1) ?? row?.key ?? "")];
      keepDraft(address, null);
      hasMore = isDirty() && same(moved ?? address, address);
      if (hasMore) keepDraft(address, draft);
      discard.hidden = !isDirty();
      if (moved && element.isConnected) go(moved, { once: true });
      announce(saved);
    } catch (error) {
      wasRefused = error instanceof Refused && error.code === "bad_shape";
      if (!wasRefused) return sayWhy(error);
      say("Not saved: put right what is marked.");
      look(0);
    } finally {
      saveButton.disabled = false;
    }
    if (hasMore && isAskedAgain) await store();
  }

  /** @param {import("./drafts.js").Draft} sent @returns {string | undefined} */
  function addedId(sent) {
    return sent.from && Object(editsOf(subject, sent)[0]?.value).id;
  }

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    store();
  }

  /** @param {KeyboardEvent} event */
  function saveByKey(event) {
    const isEnter = event.key === "Enter" && event.target instanceof HTMLInputElement;
    const isSave = event.key === "s" && (event.ctrlKey || event.metaKey);
    if (isEnter || isSave) event.preventDefault(); // Enter ends a word in a list far more often than an edit
    if (isSave) store();
  }

  /** @type {Editor["catchUp"]} */
  async function catchUp(now) {
    if (!now || !same(now.address, address) || now.title !== subject.title) return false;
    const saved = await asSaved(now);
    if (!isDirty() && !same(saved.value, draft.value)) return false;
    if (same(saved.value, draft.original)) draft.base = saved.base;
    if (row || isDirty() || !list) look();
    return true;
  }

  discard.hidden = !isDirty();
  if (row || isDirty() || !list) look(0);
  return { element, catchUp };
}
