/** What the Studio's scripts share: the API, building elements, and the news of a save. */

import { UNREACHABLE } from "../post.js";

/**
 * @typedef {{ path: string[], place: (string | number)[], where: string, cause: string }} Flaw
 * @typedef {{ kind: string, path: string[], what: string, name: string, before: string, after: string,
 *   details: string[] }} Change
 * @typedef {{ id: string, name: string, version: number, playable: number, changes: Change[], problems: Flaw[] }} Saved
 * @typedef {{ op: "add" | "put" | "remove" | "move", path: string[], value?: unknown, to?: number }} Edit
 */

const page = document.querySelector("[data-world]");

/** The world that this page is about, and its latest version that this page knows of. */
export const world = { id: page?.getAttribute("data-world") ?? "", version: Number(page?.getAttribute("data-version")) };

export class Refused extends Error {
  /** @param {{ code: string, message: string, problems?: Flaw[] }} fault */
  constructor({ code, message, problems = [] }) {
    super(message);
    this.code = code;
    this.problems = problems;
  }
}

/**
 * Rejects with `Refused`, whose message is a sentence to show.
 * @param {string} method
 * @param {string} url From the root, or else from this world's address in the API.
 * @param {unknown} [body]
 * @returns {Promise<any>} JSON, or the text of any other reply.
 */
export async function call(method, url, body) {
  const address = url.startsWith("/") ? url : `/api/studio/worlds/${world.id}${url && "/"}${url}`;
  const headers = { accept: "application/json", "content-type": "application/json" };
  let response, reply;
  try {
    response = await fetch(address, { method, headers, body: JSON.stringify(body) });
    const isJson = response.status !== 204 && response.headers.get("content-type")?.includes("json");
    reply = await (isJson ? response.json() : response.text());
  } catch {
    throw new Refused({ code: "unreachable", message: UNREACHABLE });
  }
  if (response.ok) return reply;
  throw new Refused(reply.code ? reply : { code: "fault", message: `The server answered ${response.status}.` });
}

/** @param {string[]} path */
export function query(path) {
  return new URLSearchParams(path.map((key) => ["path", key])).toString();
}

/**
 * Text stays text. An attribute that is false or missing is left out, and a function listens for its `on…` event.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [attributes]
 * @param {(Node | string | false | null | undefined)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} name Of a symbol in icons.svg. */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "use")).setAttribute("href", `/static/icons.svg#${name}`);
  return svg;
}

/** @param {Change[]} changes */
export function changeList(changes) {
  const items = changes.map((change) =>
    el(
      "li",
      { class: change.kind },
      el("span", { class: "mark" }, change.kind),
      el("span", {}, el("strong", {}, change.name), " ", el("small", {}, change.what)),
      change.before && el("del", {}, change.before),
      change.after && el("p", {}, change.after),
      ...change.details.map((detail) => el("small", {}, detail)),
    ),
  );
  return el("ul", { class: "changes" }, ...items);
}

/**
 * Tells the page of a new version: it shows what was saved, with Undo, and its lists catch up.
 * @param {Saved} saved
 */
export function announce(saved) {
  world.version = saved.version;
  document.dispatchEvent(new CustomEvent("saved", { detail: saved }));
}

/** @param {(saved: Saved) => unknown} listener */
export function onSaved(listener) {
  document.addEventListener("saved", (event) => listener(/** @type {CustomEvent<Saved>} */ (event).detail));
}
