/** Tests a connection in place, so that the key that was typed need never be sent back to the page. */

import { need } from "./dom.js";
import { post, UNREACHABLE } from "./post.js";

const results = need("#results", HTMLElement);

/** @param {string} text */
function say(text) {
  const note = document.createElement("p");
  note.className = "card";
  note.textContent = text;
  results.replaceChildren(note);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement && "slow" in button.dataset)) return;
  event.preventDefault();
  const sent = post(form, button, "text/html");
  button.disabled = true;
  say("Testing. A local model can take a minute to load.");
  results.scrollIntoView({ block: "nearest" });
  try {
    const page = new DOMParser().parseFromString(await (await sent).text(), "text/html");
    const found = page.querySelector("#results");
    if (found) results.replaceChildren(...found.children);
    else say(page.querySelector("[role=alert]")?.textContent ?? UNREACHABLE);
  } catch {
    say(UNREACHABLE);
  }
  button.disabled = false;
  results.scrollIntoView({ block: "nearest" });
});
