/** The host's sign that the world has a newer version. It is looked for on coming back to the tab, and after an undo. */

import { need } from "./dom.js";

const sign = need("#newer", HTMLElement);

async function look() {
  if (document.hidden) return;
  const response = await fetch(`/api/studio/games/${sign.dataset.table}`).catch(() => null);
  if (response?.ok) sign.hidden = !(await response.json()).newer;
}

document.addEventListener("visibilitychange", look);
addEventListener("focus", look);
new MutationObserver((changes) => {
  const removed = changes.flatMap((change) => Array.from(change.removedNodes));
  if (removed.some((node) => node instanceof HTMLElement && node.id && !document.getElementById(node.id))) look();
}).observe(need("#log", HTMLElement), { childList: true });
