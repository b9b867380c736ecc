/** What can be done to an entry as a whole: copying, moving and deleting it, and seeing what uses it. */

import { ask, flawList } from "./asking.js";
import { announce, call, el, icon, query, Refused } from "./client.js";
import { hasDraft, keepDraft } from "./drafts.js";
import { sayWhy } from "./frame.js";

/** The order of these is what a player sees, or decides which comes first. */
const ORDERED = ["stats", "tracks", "values", "checks", "rolls", "actions", "rests", "cards", "classes", "peoples", "heroes", "adventures", "scenes"];

/**
 * @param {import("./editor.js").Subject} subject
 * @param {import("./drafts.js").Draft} draft
 * @param {import("./editor.js").Go} go
 */
export function entryTools({ address, path, title, list, row }, draft, go) {
  if (!list || !row) return [];

  const copy = async () => {
    const { id: _, ...value } = draft.value;
    const called = "title" in value ? "title" : "name";
    const fresh = [...list.path, ""];
    const warning = el("p", {}, `You have begun a new ${list.one} and not saved it. The copy would take its place.`);
    if (hasDraft(fresh) && (await ask("Drop what you began?", [warning], { "Drop it": "danger", "Keep it": "" })) !== "Drop it") return;
    keepDraft(fresh, { base: draft.base, original: list.blank, value: { ...value, [called]: `${value[called]} copy` } });
    go(fresh);
  };

  /** @param {number} by */
  const move = async (by) => {
    /** @type {import("./drafts.js").Json[]} */
    const entries = (await call("GET", `entry?${query(list.path)}`)).value;
    const to = Math.max(entries.findIndex((entry) => entry.id === row.key) + by, 0);
    announce(await call("POST", "edits", { base: draft.base, edits: [{ op: "move", path, to }] }));
  };

  const remove = async () => {
    /** @type {import("./client.js").Flaw[]} */
    const uses = await call("GET", `uses?${query(path)}`);
    const revision = { base: draft.base, edits: [{ op: "remove", path }], unfinished: uses.length > 0 };
    const after = "Without it they have problems, and new games use the last version that had none.";
    const body = uses.length ? [el("p", {}, `It is used in these places. ${after}`), flawList(uses)] : [el("p", {}, "Nothing else uses it.")];
    const confirm = uses.length ? "Delete it anyway" : "Delete";
    if ((await ask(`Delete ${title}?`, body, { [confirm]: "danger", "Keep it": "" })) !== confirm) return;
    const saved = await call("POST", "edits", revision).catch(async (error) => {
      if (!(error instanceof Refused) || error.code !== "unsound") throw error;
      const buttons = { "Delete it anyway": "danger", "Keep it": "" };
      const choice = await ask("That would leave problems", [flawList(error.problems)], buttons);
      return choice === "Delete it anyway" && call("POST", "edits", { ...revision, unfinished: true });
    });
    if (!saved) return;
    keepDraft(address, null);
    go([], { once: true });
    announce(saved);
  };

  const moves = [tool("chevron", "Move up", () => move(-1), "earlier"), tool("chevron", "Move down", () => move(1), "later")];
  const isOrdered = ORDERED.includes(list.path.at(-1) ?? "") && list.rows.length > 1;
  return [...(isOrdered ? moves : []), tool("copy", "Duplicate", copy), tool("bin", "Delete", remove)];
}

/**
 * @param {string} symbol
 * @param {string} label
 * @param {() => Promise<unknown>} act
 * @param {string} [way] Of an arrow, which needs no word beside it.
 */
function tool(symbol, label, act, way = "") {
  const word = el("span", { class: way ? "unseen" : "word" }, label);
  return el("button", { type: "button", class: `quiet ${way}`, title: label, onclick: () => act().catch(sayWhy) }, icon(symbol), word);
}

/** @param {string[]} path */
export function usedBy(path) {
  const found = el("div");
  const details = el("details", { class: "beside", ontoggle: () => fill().catch(sayWhy) }, el("summary", {}, "What uses it", icon("chevron")), found);

  async function fill() {
    if (!details.open) return;
    found.replaceChildren(el("p", { class: "fine" }, "Looking…"));
    const uses = await call("GET", `uses?${query(path)}`);
    found.replaceChildren(uses.length ? flawList(uses) : el("p", { class: "fine" }, "Nothing else uses it."));
  }

  return details;
}
