/** The panel for asking the GM out of character. Its content is the conversation's own page, fetched as it changes. */

import { need, swap } from "./dom.js";
import { post, UNREACHABLE } from "./post.js";

const RETRY_MS = 5000;

const panel = need("#counsel", HTMLElement);
const conversation = need("#conversation", HTMLElement);
const asking = need("#asking", HTMLFormElement);
const question = need("#question", HTMLInputElement);
const requestId = need("[name=request_id]", HTMLInputElement, asking);
const alert = need("#ask-alert", HTMLElement);
const coversTable = matchMedia("(width < 62rem)");

/** What the table last said had changed, so that the conversation is fetched only when it may differ. */
let known = "";
let fetches = 0;
let retry = 0;
let sending = false;

const isOpen = () => panel.matches(":popover-open");

/** @param {string} message */
function warn(message) {
  alert.textContent = message;
  alert.hidden = !message;
}

export function openCounsel() {
  const drawer = need("#drawer", HTMLElement);
  if (drawer.matches(":popover-open")) drawer.hidePopover();
  if (isOpen()) void refresh();
  else panel.showPopover();
}

/** Call it after each update of the table. */
export function tableChanged() {
  const now = need("#next", HTMLElement).dataset.counsel ?? "";
  if (now !== known && isOpen()) void refresh();
  known = now;
}

/** @returns {HTMLElement | null} */
function latest() {
  return conversation.querySelector(".exchange:last-of-type");
}

async function refresh() {
  const mine = ++fetches;
  const response = await fetch(asking.action).catch(() => null);
  const text = response?.ok ? await response.text() : null;
  if (mine !== fetches) return;
  if (text === null) return warn(UNREACHABLE);
  const [id, answered] = [latest()?.id, latest()?.dataset.answered];
  const hadFocus = panel.contains(document.activeElement);
  swap(conversation, need("#conversation", HTMLElement, new DOMParser().parseFromString(text, "text/html")));
  const last = latest();
  if (hadFocus && !panel.contains(document.activeElement)) (last ?? panel).focus({ preventScroll: true });
  // No news comes of a question whose server has died, so one that is unanswered is looked at again.
  clearTimeout(retry);
  if (last?.dataset.answered === "false") retry = setTimeout(refresh, RETRY_MS);
  if (!last || (last.id === id && last.dataset.answered === answered)) return;
  conversation.scrollTo({ top: last.offsetTop - 12 });
  const parts = id ? last.querySelectorAll(".words p, .notice, h3, .chances div, li, .proposal > p") : [];
  need("#counsel-spoken", HTMLElement).textContent = Array.from(parts, (part) => part.textContent).join(". ");
}

/** @param {SubmitEvent} event */
async function send(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && (panel.contains(form) || "asks" in form.dataset))) return;
  event.preventDefault();
  event.stopPropagation();
  if (sending) return;
  sending = true;
  const sent = question.value;
  try {
    const response = await post(form, event.submitter, "application/json");
    /** @type {{ message?: string }} */
    const reply = await response.json();
    warn(response.ok ? "" : (reply.message ?? UNREACHABLE));
    if (response.ok && form === asking) {
      if (question.value === sent) question.value = "";
      questionChanged();
    }
  } catch {
    warn(UNREACHABLE);
  } finally {
    sending = false;
    openCounsel();
  }
}

/** An unchanged question keeps its id, so that sending it again asks it once. */
function questionChanged() {
  requestId.value = crypto.getRandomValues(new BigUint64Array(2)).join("-");
}

/** A cited chip or turn that is on the page is shown there. @param {MouseEvent} event */
function showCited(event) {
  const link = event.target instanceof Element ? event.target.closest("a.cite") : null;
  const cited = link instanceof HTMLAnchorElement ? document.getElementById(link.hash.slice(1)) : null;
  if (!cited) return;
  event.preventDefault();
  if (coversTable.matches) panel.hidePopover();
  if (cited instanceof HTMLDetailsElement) cited.open = true;
  cited.scrollIntoView({ block: "center" });
  (cited.querySelector("summary") ?? cited).focus({ preventScroll: true });
}

document.addEventListener("submit", send, { capture: true });
conversation.addEventListener("click", showCited);
question.addEventListener("input", () => {
  warn("");
  questionChanged();
});
panel.addEventListener("toggle", () => {
  if (!isOpen()) return;
  void refresh();
  // On a phone the keyboard would cover the answer.
  (coversTable.matches ? panel : question).focus();
});
panel.addEventListener("keydown", ({ key }) => key === "Escape" && panel.hidePopover());
// What the panel covers is out of the keyboard's reach too.
for (const [source, change] of /** @type {const} */ ([[panel, "beforetoggle"], [coversTable, "change"]])) {
  source.addEventListener(change, (event) => {
    const open = event instanceof ToggleEvent ? event.newState === "open" : isOpen();
    for (const covered of document.querySelectorAll(".bar, .table > main")) covered.toggleAttribute("inert", open && coversTable.matches);
  });
}
