/** Sends a form without leaving the page. */

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @param {string} accept
 * @returns {Promise<Response>}
 */
export function post(form, button, accept) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, button)) body.append(name, String(value));
  // A field called "action" hides the form's own property of that name.
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  return fetch(url, { method: "POST", body, headers: { accept } });
}

export const UNREACHABLE = "The server cannot be reached. Nothing is lost: try again when it is back.";
