/** From a draft to a saved version, asking when it has problems or would overwrite someone's work. */

import { ask, flawList } from "./asking.js";
import { call, changeList, el, Refused } from "./client.js";
import { same } from "./drafts.js";
import { sceneWithExit } from "./leading.js";

/**
 * @typedef {import("./client.js").Edit} Edit
 * @typedef {import("./client.js").Saved} Saved
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./editor.js").Subject} Subject
 */

/**
 * One for each key that differs, so that two people can change different things about one entry.
 * @param {Subject} subject
 * @param {Draft} draft
 * @returns {Edit[]}
 */
export function editsOf({ path, list, row }, { original, value, from }) {
  if (list && !row && from) return sceneWithExit(list, value, from);
  if (list && !row) return [{ op: "add", path: list.path, value }];
  const changed = Object.keys({ ...original, ...value }).filter((key) => !same(original[key], value[key]));
  const naming = "id" in original ? "id" : "name"; // it goes last, as the path ends in it
  changed.sort((a, b) => Number(a === naming) - Number(b === naming));
  return changed.map((key) => ({ op: "put", path: [...path, key], value: value[key] ?? null }));
}

/**
 * Null if the builder chose to go on editing, and "theirs" if to drop the draft.
 * @param {Subject} subject
 * @param {Draft} draft
 * @param {Edit[]} more
 * @returns {Promise<Saved | "theirs" | null>}
 */
export async function save(subject, draft, more) {
  const revision = { base: draft.base, edits: [...editsOf(subject, draft), ...more], unfinished: false };
  for (;;) {
    try {
      return await call("POST", "edits", revision);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (error.code === "unsound") {
        if (!(await savesAnyway(error))) return null;
        revision.unfinished = true;
      } else if (["changed_meanwhile", "no_such_entry"].includes(error.code)) {
        const settled = await settle(subject, draft, revision.base);
        if (!settled || settled === "theirs") return settled;
        Object.assign(revision, { base: settled.base, edits: [...settled.edits, ...more] });
      } else throw error;
    }
  }
}

/** @param {Refused} error */
async function savesAnyway(error) {
  const then = el("p", {}, "You can save it unfinished. New games then use the last version that had no problems.");
  const buttons = { "Save it unfinished": "", "Keep editing": "primary" };
  return (await ask("It has problems", [flawList(error.problems), then], buttons)) === "Save it unfinished";
}

/**
 * @param {Subject} subject
 * @param {Draft} draft
 * @param {number} since
 */
async function settle(subject, draft, since) {
  const { version } = await call("GET", "");
  /** @type {import("./client.js").Change[]} */
  const all = await call("GET", `versions/${version}?since=${since}`);
  const theirs = all.filter(({ path }) => path.every((key, depth) => (subject.path[depth] ?? key) === key));
  const isGone = subject.list && theirs.some(({ kind, path }) => kind === "removed" && same(path, subject.path));
  const said = `Someone ${isGone ? "deleted" : "changed"} ${subject.title} while you were editing it.`;
  const mine = el("p", { class: "fine" }, isGone ? "Saving yours brings it back." : "Saving yours replaces only the fields that you changed.");
  const buttons = { "Save mine": "primary", "Take theirs": "", "Keep editing": "quiet" };
  const choice = await ask("Changed meanwhile", [el("p", {}, said), changeList(theirs.length ? theirs : all), mine], buttons);
  if (choice !== "Save mine") return choice === "Take theirs" ? /** @type {const} */ ("theirs") : null;
  return { base: version, edits: editsOf(isGone ? { ...subject, row: undefined } : subject, draft) };
}
