/** A new scene and the exit that leads to it are saved together, as neither holds without the other. */

import { el } from "./client.js";
import { slug, uniqueId } from "./forms/parts.js";

/** @import { Draft } from "./drafts.js" */

/**
 * Nothing, unless the subject is a new scene.
 * @param {import("./editor.js").Subject} subject
 * @param {Draft} draft
 * @param {() => unknown} onChange
 */
export function reachedFrom({ list, row }, draft, onChange) {
  if (row || list?.path.at(-1) !== "scenes") return null;
  const id = uniqueId();
  const options = list.rows.map(({ key, name }) => el("option", { value: key }, name));
  const select = el("select", { id, "aria-describedby": `${id}-help` }, ...options, el("option", { value: "" }, "Nowhere yet"));
  if (draft.from !== undefined) select.value = list.rows.some(({ key }) => key === draft.from) ? draft.from : "";
  draft.from = select.value;
  select.addEventListener("change", () => {
    draft.from = select.value;
    onChange();
  });
  const help = el("small", { id: `${id}-help` }, "That scene gets an exit to this one.");
  return el("div", { class: "leading" }, el("label", { for: id }, "Reached from"), select, help);
}

/**
 * @param {import("./list.js").Rows} scenes
 * @param {Draft["value"]} scene
 * @param {string} from
 * @returns {import("./client.js").Edit[]}
 */
export function sceneWithExit({ path, rows }, scene, from) {
  const title = scene.title ?? "";
  const stem = slug(/^[a-z]/.test(slug(title)) ? title : `scene ${title}`);
  let id = scene.id || stem;
  for (let n = 2; !scene.id && rows.some(({ key }) => key === id); n++) id = `${stem}_${n}`;
  return [
    { op: "add", path, value: { ...scene, id } },
    { op: "add", path: [...path, from, "exits"], value: { label: `Go to ${title}`, to: id } },
  ];
}
