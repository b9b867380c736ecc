/** The story so far, kept live from the server's stream. */

import { need, parse, swap } from "./dom.js";

/** @typedef {{ turn: number | null, html: string | null }} Entry A message has no number, and an undone turn no HTML. */
/** @typedef {{ busy: boolean, request_id: string }} Buttons Of a sheet that has not changed, and is not sent. */
/** @typedef {{ entries: Entry[], parts: string[], buttons: Buttons | null }} Update */

const RECONNECT_MS = 3000;
const HEARD_MS = 6000;
const log = need("#log", HTMLElement);
const spoken = need("#spoken", HTMLElement);
const heard = need("#heard", HTMLAnchorElement);
const below = need("#below", HTMLAnchorElement);
const { role } = need("#vitals", HTMLElement).dataset;
let heardTimer = 0;

/** The turn that the page scrolls along with, until the reader scrolls for themself. @type {HTMLElement | null} */
let followed = null;

/**
 * @param {(connected: boolean) => void} onConnection
 * @param {() => void} onChange
 */
export function followStory(onConnection, onChange) {
  const url = new URL(log.dataset.stream ?? "", location.href);
  const connect = () => {
    const stream = new EventSource(url);
    stream.addEventListener("open", () => onConnection(true));
    stream.addEventListener("message", (event) => {
      url.searchParams.set("after", event.lastEventId);
      apply(JSON.parse(event.data));
      onChange();
    });
    stream.addEventListener("error", async () => {
      onConnection(false);
      // The browser retries a dropped connection by itself, but gives up after an error status.
      if (stream.readyState !== EventSource.CLOSED) return;
      const page = await fetch(location.href).catch(() => null);
      if (page?.status === 401 || page?.status === 404) location.reload();
      else setTimeout(connect, RECONNECT_MS);
    });
  };
  connect();
  for (const gesture of ["wheel", "touchmove"]) addEventListener(gesture, () => (followed = null), { passive: true });
  log.addEventListener("click", loadEarlier);
  for (const change of ["scroll", "resize"]) addEventListener(change, pointToOptions, { passive: true });
  reveal(document.getElementById("recap") ?? document.getElementById("missed") ?? lastTurn(), "instant");
  pointToOptions();
}

/** On a small screen a long passage can push every option out of sight, or a question that the table waits on. */
function pointToOptions() {
  const question = log.querySelector(".question");
  const first = question?.querySelector("button") ?? document.querySelector("#next .option") ?? document.querySelector("#next .panel");
  const fold = need("#composer", HTMLElement).getBoundingClientRect().top - 16;
  below.hidden = (first?.getBoundingClientRect().top ?? 0) < fold;
  below.hash = question?.getAttribute("aria-labelledby") ?? "next";
  need("span", HTMLElement, below).textContent = question ? "You are asked" : "What next";
}

/** What the table asks of this reader, or says back to them, apart from the story. */
function tableAnswer() {
  return document.querySelector("#undo-asked, #next .plea, #next .proposal, #declared .question, #declared .notice");
}

/** @param {Update} update */
function apply({ entries, parts, buttons }) {
  const hadFocus = document.activeElement !== document.body;
  const answered = tableAnswer()?.textContent;
  for (const { turn, html } of entries) {
    if (turn !== null) showTurn(turn, html);
    else if (html) showMessage(parse(html));
  }
  for (const part of parts.map(parse)) swap(need(`#${part.id}`, HTMLElement), part);
  if (buttons) renewSheet(buttons);
  if (need("#vitals", HTMLElement).dataset.role !== role) location.reload();
  if (entries.some(({ turn }) => turn !== null)) reveal(followed, matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth");
  const answer = tableAnswer();
  if (answer && answer.textContent !== answered) answer.scrollIntoView({ block: "center" });
  pointToOptions();
  // The button that was pressed is gone, so the keyboard carries on from the turn that it made.
  if (hadFocus && document.activeElement === document.body) lastTurn()?.focus({ preventScroll: true });
}

/** @param {Buttons} buttons */
function renewSheet({ busy, request_id }) {
  for (const field of document.querySelectorAll("#sheet [name=request_id]")) field.setAttribute("value", request_id);
  for (const button of document.querySelectorAll("#sheet [data-acts]")) button.toggleAttribute("disabled", busy);
}

/**
 * @param {number} number
 * @param {string | null} html
 */
function showTurn(number, html) {
  const old = document.getElementById(`turn-${number}`);
  if (html === null) {
    old?.remove();
    followed = lastTurn();
    return;
  }
  const fresh = parse(html);
  const status = fresh.dataset.status;
  const moved = old?.dataset.status !== status;
  // Someone who is reading further back is not dragged down by another player's turn.
  const keepsUp = (lastTurn()?.getBoundingClientRect().top ?? 0) < innerHeight || fresh.querySelector(".mine");
  if (moved && (status === "done" || status === "waiting")) {
    const parts = fresh.querySelectorAll(".theirs, .chip .head, .place, .story p, .notice, .question > p");
    spoken.textContent = Array.from(parts, (part) => part.textContent).join(". ");
  }
  if (old) {
    swap(old, fresh);
    if (moved && status === "narrating" && keepsUp) followed = old;
  } else if (number > Number(lastTurn()?.dataset.number ?? 0)) {
    fresh.dataset.fresh = "";
    log.append(fresh);
    followed = keepsUp ? fresh : null;
  }
}

/** One that lands out of sight is shown by the line for a moment. @param {HTMLElement} message */
function showMessage(message) {
  if (document.getElementById(message.id)) return;
  log.append(message);
  const text = Array.from(message.querySelectorAll(":scope > p, .head"), (part) => part.textContent).join(": ");
  spoken.textContent = text;
  const { top, bottom } = message.getBoundingClientRect();
  if (top > need(".bar", HTMLElement).offsetHeight && bottom < need("#composer", HTMLElement).getBoundingClientRect().top) return;
  Object.assign(heard, { textContent: text, hash: message.id, hidden: false });
  clearTimeout(heardTimer);
  heardTimer = setTimeout(() => heard.toggleAttribute("hidden", true), HEARD_MS);
}

/** @returns {HTMLElement | null} */
function lastTurn() {
  return log.querySelector(".turn:last-of-type");
}

/**
 * Scrolls as far down as it can without losing the start of a turn, which is where reading begins.
 * @param {HTMLElement | null} turn
 * @param {ScrollBehavior} behavior
 */
function reveal(turn, behavior) {
  if (!turn) return;
  const barHeight = need(".bar", HTMLElement).offsetHeight;
  scrollTo({ top: scrollY + turn.getBoundingClientRect().top - barHeight, behavior });
}

/** @param {MouseEvent} event */
async function loadEarlier(event) {
  const link = event.target;
  if (!(link instanceof HTMLAnchorElement && link.matches(".earlier"))) return;
  event.preventDefault();
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok || !link.isConnected) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const anchor = link.nextElementSibling;
  const top = anchor?.getBoundingClientRect().top ?? 0;
  followed = null;
  link.replaceWith(...need("#log", HTMLElement, page).children);
  scrollBy(0, (anchor?.getBoundingClientRect().top ?? 0) - top);
}
