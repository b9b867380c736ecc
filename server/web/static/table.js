/** The table's forms: the line to type in, and every button. Without this script they still work, by reloading. */

import { openCounsel, tableChanged } from "./counsel.js";
import { need } from "./dom.js";
import { followStory } from "./log.js";
import { post, UNREACHABLE } from "./post.js";
import { showWait } from "./waiting.js";

const composer = need("#composer", HTMLFormElement);
const line = need("#line", HTMLTextAreaElement);
const requestId = need("[name=request_id]", HTMLInputElement, composer);
const alert = need("#alert", HTMLElement);
const status = need("#status", HTMLElement);
const commands = need("#commands", HTMLElement);
const drawer = need("#drawer", HTMLElement);
const limit = Number(composer.dataset.limit);
const draftKey = `draft ${location.pathname}`;
/** The buttons whose press is on its way, so that a double tap sends once. @type {Set<Element>} */
const sending = new Set();
let voice = "";

/** @param {string} message */
function warn(message) {
  alert.textContent = message;
  alert.hidden = !message;
}

/** A changed line is a new request. An unchanged one keeps its id, so that sending it again makes one turn. */
function lineChanged() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  requestId.value = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  sessionStorage.setItem(draftKey, line.value);
  commands.hidden = !/^\/\w*$/.test(line.value);
  const length = line.value.length;
  status.textContent = length > limit * 0.9 ? `${length.toLocaleString()} of ${limit.toLocaleString()} characters` : "";
}

/** @returns {HTMLOptionElement | null} */
function chosenVoice() {
  return composer.querySelector("#voice option:checked");
}

function voiceChanged() {
  voice = chosenVoice()?.value ?? "";
  line.placeholder = chosenVoice()?.dataset.hint ?? line.getAttribute("aria-label") ?? "";
}

/** @param {SubmitEvent} event */
async function send(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  const pressed = form === composer ? form : (event.submitter ?? form);
  if (sending.has(pressed) || (form === composer && !line.value.trim())) return;
  if (form === composer && voice && voice !== chosenVoice()?.value) {
    voiceChanged();
    warn("The one whom that line was for has left. Check whom it goes to, and send it again.");
    return;
  }
  sending.add(pressed);
  const sent = line.value;
  try {
    const response = await post(form, event.submitter, "application/json");
    /** @type {{ message?: string, undone?: boolean, line?: string, asked?: boolean }} */
    const reply = await response.json();
    warn(response.ok ? "" : (reply.message ?? UNREACHABLE));
    // On a phone the drawer would cover a warning.
    const stays = response.ok && event.submitter?.matches(".switch, .stays");
    if (!stays && drawer.matches(":popover-open")) drawer.hidePopover();
    if (!response.ok) return;
    if (form === composer && line.value === sent) line.value = "";
    // An undone line comes back, to be reworded.
    if (reply.undone && !line.value) line.value = reply.line ?? "";
    lineChanged();
    if (reply.asked) openCounsel();
    if (reply.undone) status.textContent = event.submitter?.dataset.undone ?? "Undone. Anything that it cost is back.";
  } catch {
    warn(UNREACHABLE);
  } finally {
    sending.delete(pressed);
  }
}

document.addEventListener("submit", send);
line.addEventListener("input", () => {
  warn("");
  lineChanged();
});
line.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});
composer.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  voiceChanged();
  lineChanged();
});
line.value ||= sessionStorage.getItem(draftKey) ?? "";
lineChanged();
voiceChanged();

const RECONNECTING = "Reconnecting…";
followStory((connected) => {
  if (!connected) status.textContent = RECONNECTING;
  else if (status.textContent === RECONNECTING) status.textContent = "";
  if (connected && alert.textContent === UNREACHABLE) warn("");
}, () => {
  showWait();
  tableChanged();
});
