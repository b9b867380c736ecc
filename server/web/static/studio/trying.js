/** An ability's appraisal, which follows each edit, and “Try it”. */

import { parse } from "../dom.js";
import { show } from "./asking.js";
import { call, el, icon, world } from "./client.js";
import { latestOnly } from "./latest.js";

/** @typedef {() => { path: string[], edits: import("./client.js").Edit[] }} Asked */

const QUIET_MS = 350;

/** @param {unknown} error */
function fault(error) {
  return el("p", { class: "alert", role: "alert" }, error instanceof Error && error.message);
}

/** @param {Asked} asked */
export function appraiser(asked) {
  const element = el("section", { class: "beside", "aria-label": "Appraisal" });
  const badge = el("button", { type: "button", class: "tag", hidden: true, onclick: () => element.scrollIntoView({ behavior: "smooth" }) });
  const request = () => (element.isConnected ? call("POST", `/studio/worlds/${world.id}/appraisal`, asked()) : Promise.resolve("<p></p>"));
  const weigh = latestOnly(QUIET_MS, request, (html) => put(parse(html)), (error) => put(fault(error)));

  /** @param {HTMLElement} [found] */
  function put(found) {
    element.replaceChildren(...(found ? [el("h3", {}, "Appraisal"), found] : []));
    element.ariaBusy = "false";
    mark(found?.dataset.word, found?.dataset.status);
  }

  function mark(word = "", tone = "") {
    Object.assign(badge, { hidden: !word, textContent: word, className: `tag ${tone}` });
  }

  function outdate() {
    weigh(null);
    element.ariaBusy = "true";
    if (!badge.hidden) mark("Weighing…");
  }

  return {
    element,
    badge,
    outdate,
    weigh() {
      mark("Weighing…");
      weigh();
    },
    clear() {
      weigh(null);
      put();
    },
  };
}

/**
 * @param {string | undefined} name
 * @param {Asked} asked
 * @param {boolean} isUnsaved
 * @param {(...more: import("./client.js").Edit[]) => unknown} save
 */
export function tryIt(name, asked, isUnsaved, save) {
  /** Only what the builder has picked, so that the rest can be chosen to suit it. @type {Record<string, unknown>} */
  const picked = {};
  /** @type {unknown} */
  let scenario;
  const body = el("div", { class: "body", onchange: pick }, el("p", { class: "fine" }, "Rolling…"));
  const again = el("button", { class: "primary", autofocus: true, onclick: () => roll() }, icon("die"), "Roll again");
  const keep = el("button", { disabled: true, onclick: keepIt }, isUnsaved ? "Save, and keep as a scenario" : "Keep as a scenario");
  const close = el("button", { class: "quiet", onclick: () => dialog.close() }, "Close");
  const dialog = show(`Try ${name || "it"}`, body, el("div", { class: "row" }, again, keep, close));
  const request = () => call("POST", `/studio/worlds/${world.id}/trial`, { ...asked(), ...picked });
  const send = latestOnly(0, request, land, (error) => {
    body.querySelector(":scope > p")?.remove();
    body.append(fault(error));
  });

  function roll() {
    body.ariaBusy = "true";
    keep.disabled = true;
    send();
  }

  /** @param {{ html: string, scenario: unknown }} trial */
  function land(trial) {
    const focused = body.querySelector(":focus")?.id;
    body.replaceChildren(parse(trial.html));
    body.querySelector("details")?.setAttribute("open", "");
    if (focused) document.getElementById(focused)?.focus();
    [scenario, body.ariaBusy, keep.disabled] = [trial.scenario, "false", false];
  }

  /** @param {{ target: HTMLInputElement }} event */
  function pick({ target }) {
    picked[target.name] = target.value || null;
    roll();
  }

  function keepIt() {
    dialog.close();
    save({ op: "add", path: ["scenarios"], value: scenario });
  }

  roll();
}
