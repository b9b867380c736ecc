/** Shows what a provider's defaults are, and tests a connection in place, so that a typed key need never come back. */

import { need } from "./dom.js";
import { post, UNREACHABLE } from "./post.js";

/**
 * @param {HTMLElement} results
 * @param {string} text
 */
function say(results, text) {
  const note = document.createElement("p");
  note.textContent = text;
  results.replaceChildren(note);
}

document.addEventListener("change", ({ target: menu }) => {
  if (!(menu instanceof HTMLSelectElement && menu.name === "preset" && menu.form)) return;
  const { address, context, reply, note } = menu.selectedOptions[0]?.dataset ?? {};
  for (const [name, usual] of Object.entries({ base_url: address, context, max_tokens: reply })) {
    const field = menu.form.elements.namedItem(name);
    if (!(field instanceof HTMLInputElement)) continue;
    field.placeholder = usual ?? "";
    // Or the new provider's key would go to the old one's address.
    if (menu.value) field.value = "";
  }
  menu.form.querySelector("small[data-note]")?.replaceChildren(note ?? "");
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement && button.dataset.slow)) return;
  event.preventDefault();
  const results = need(`#${button.dataset.slow}`, HTMLElement);
  const sent = post(form, button, "text/html");
  button.disabled = true;
  say(results, "Testing. A local model can take a minute to load.");
  results.scrollIntoView({ block: "nearest" });
  try {
    const page = new DOMParser().parseFromString(await (await sent).text(), "text/html");
    const found = page.getElementById(results.id);
    if (found) results.replaceChildren(...found.children);
    else say(results, page.querySelector("[role=alert]")?.textContent ?? UNREACHABLE);
  } catch {
    say(results, UNREACHABLE);
  }
  button.disabled = false;
  results.scrollIntoView({ block: "nearest" });
});
