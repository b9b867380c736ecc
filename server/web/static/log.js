/** The story so far, kept live from the server's stream. */

import { need, parse, swap } from "./dom.js";

/** @typedef {{ number: number, html: string | null }} ChangedTurn An undone turn has no HTML. */
/** @typedef {{ turns: ChangedTurn[], parts: string[] }} Update */

const RECONNECT_MS = 3000;
const log = need("#log", HTMLElement);
const spoken = need("#spoken", HTMLElement);

/** The turn that the page scrolls along with, until the reader scrolls for themself. @type {HTMLElement | null} */
let followed = null;

/** @param {(connected: boolean) => void} onConnection */
export function followStory(onConnection) {
  const url = new URL(log.dataset.stream ?? "", location.href);
  const connect = () => {
    const stream = new EventSource(url);
    stream.addEventListener("open", () => onConnection(true));
    stream.addEventListener("message", (event) => {
      url.searchParams.set("after", event.lastEventId);
      apply(JSON.parse(event.data));
    });
    stream.addEventListener("error", () => {
      onConnection(false);
      // The browser retries a dropped connection by itself, but gives up after an error status.
      if (stream.readyState === EventSource.CLOSED) setTimeout(connect, RECONNECT_MS);
    });
  };
  connect();
  for (const gesture of ["wheel", "touchmove"]) addEventListener(gesture, () => (followed = null), { passive: true });
  log.addEventListener("click", loadEarlier);
  for (const change of ["scroll", "resize"]) addEventListener(change, pointToOptions, { passive: true });
  reveal(lastTurn(), "instant");
  pointToOptions();
}

/** On a small screen a long passage can push every option out of sight. */
function pointToOptions() {
  const first = document.querySelector("#next .option")?.getBoundingClientRect().top ?? 0;
  need("#below", HTMLElement).hidden = first < need("#composer", HTMLElement).getBoundingClientRect().top - 16;
}

/** @param {Update} update */
function apply({ turns, parts }) {
  const hadFocus = document.activeElement !== document.body;
  turns.forEach(showTurn);
  for (const part of parts.map(parse)) swap(need(`#${part.id}`, HTMLElement), part);
  reveal(followed, matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth");
  pointToOptions();
  // The button that was pressed is gone, so the keyboard carries on from the turn that it made.
  if (hadFocus && document.activeElement === document.body) lastTurn()?.focus({ preventScroll: true });
}

/** @param {ChangedTurn} changed */
function showTurn({ number, html }) {
  const old = document.getElementById(`turn-${number}`);
  if (html === null) {
    old?.remove();
    followed = lastTurn();
    return;
  }
  const fresh = parse(html);
  const status = fresh.dataset.status;
  const moved = old?.dataset.status !== status;
  if (moved && (status === "done" || status === "waiting")) {
    const heard = fresh.querySelectorAll(".chip .head, .place, .story p, .notice, .question > p");
    spoken.textContent = Array.from(heard, (part) => part.textContent).join(". ");
  }
  if (old) {
    old.dataset.status = status;
    Array.from(fresh.children).forEach((part, place) => {
      const before = old.children[place];
      if (before) swap(before, part);
    });
  } else if (number > Number(lastTurn()?.dataset.number ?? 0)) {
    fresh.classList.add("fresh");
    log.append(fresh);
    followed = fresh;
  } else {
    return; // older than anything on the page
  }
  if (moved && old && status === "narrating") followed = old;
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
