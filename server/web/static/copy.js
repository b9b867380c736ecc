/** The buttons that copy a link, or other text. */

import { need } from "./dom.js";

for (const button of document.querySelectorAll("button[data-copy]")) {
  const field = need(`#${button.getAttribute("data-copy")}`, HTMLElement);
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) continue;
  field.addEventListener("focus", () => field.select());
  // A page on plain HTTP, as on a LAN, has no clipboard. There the field selects itself instead.
  button.toggleAttribute("hidden", !navigator.clipboard);
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  });
}
