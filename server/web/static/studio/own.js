/** Abilities that heroes invented in this world's games. */

import { announce, call, el } from "./client.js";
import { editorHeader } from "./editor.js";
import { sayWhy } from "./frame.js";

/**
 * @typedef {{ table: string, table_name: string, id: string, name: string, kind: string, group: string, level: number,
 *   maker: string, shared: boolean, sentence: string, description: string }} Invented
 */

/** @returns {Promise<import("./list.js").Row[]>} */
export async function inventedRows() {
  /** @type {Invented[]} */
  const invented = await call("GET", "inventions");
  return invented.map((own) => {
    const words = `${own.group} ${own.description} ${own.maker}`;
    return { key: `${own.table} ${own.id}`, name: own.name, line: own.sentence, kind: own.kind, level: own.level, words, problems: 0, own };
  });
}

/**
 * @param {Invented} own
 * @param {import("./editor.js").Go} go
 * @returns {import("./editor.js").Editor}
 */
export function openInvented(own, go) {
  const url = `inventions/${own.table}/${own.id}`;
  const shared = el("input", { type: "checkbox", checked: own.shared, onchange: share });

  async function share() {
    try {
      await call("PATCH", url, { shared: shared.checked });
      document.dispatchEvent(new Event("shared"));
    } catch (error) {
      shared.checked = !shared.checked;
      sayWhy(error);
    }
  }

  async function keep() {
    /** @type {import("./client.js").Saved} */
    const saved = await call("POST", `${url}/keep`);
    go(saved.changes.find((change) => change.path[0] === "abilities")?.path ?? [], { once: true });
    announce(saved);
  }

  const about = el(
    "div",
    {},
    el("p", { class: "fine" }, `${own.maker} invented it in `, el("a", { href: `/tables/${own.table}` }, own.table_name), "."),
    own.description && el("p", {}, own.description),
    el("p", { class: "sentence" }, own.sentence),
    el("label", { class: "tick" }, shared, "Shared: others in that game can learn it"),
    el("p", { class: "fine" }, "Add it to the world to edit it, and to have it in every game that starts from now on."),
    el("div", {}, el("button", { class: "primary", onclick: () => keep().catch(sayWhy) }, "Add it to the world")),
  );
  const element = el("div", { class: "editing" }, editorHeader(own.name, go), el("div", { class: "sheet" }, about));
  return { element, catchUp: async (subject) => subject?.row?.own?.id === own.id };
}
