/** A round's countdown, and a mark on the tab while the table waits for this player. */

import { need } from "./dom.js";

const title = document.title;
// A phone's clock can be minutes off the server's.
const skew = Number(need("#log", HTMLElement).dataset.servedAt) * 1000 - Date.now();

export function showWait() {
  document.title = document.querySelector("#waiting[data-mine]") ? `Your move · ${title}` : title;
  const time = document.querySelector("#waiting time");
  if (!(time instanceof HTMLTimeElement)) return;
  const left = Math.max(0, Math.round((Date.parse(time.dateTime) - Date.now() - skew) / 1000));
  if (left < 3600) time.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}

showWait();
setInterval(showWait, 1000);
