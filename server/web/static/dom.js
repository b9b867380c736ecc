/** Small helpers for putting the server's HTML on the page. */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function need(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}`);
  return found;
}

/**
 * @param {string} html One element, rendered and escaped by the server.
 * @returns {HTMLElement}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return need("*", HTMLElement, template.content);
}

/** These hold what the reader chose or is about to press, so they are never patched into something else. */
const WHOLE = "button, select, input, textarea, label, svg";

/**
 * Brings an element up to date and touches only what differs, so that another player's move never takes away what
 * the reader has opened, typed or is pressing.
 * @param {Element} old
 * @param {Element} fresh
 */
export function swap(old, fresh) {
  const focused = document.activeElement?.id;
  patch(old, fresh);
  if (focused && document.activeElement?.id !== focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {ChildNode} old
 * @param {ChildNode} fresh
 */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element) || key(old) !== key(fresh) || old.matches(WHOLE)) {
    if (old instanceof HTMLSelectElement && fresh instanceof HTMLSelectElement && !old.dataset.settled) keepChoice(old, fresh);
    old.replaceWith(fresh);
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "data-fresh") continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let twin = next;
    if (child instanceof Element) while (twin && key(twin) !== key(child)) twin = twin.nextSibling;
    if (!twin || key(twin) !== key(child)) {
      old.insertBefore(child, next);
      continue;
    }
    while (next && next !== twin) next = drop(next);
    next = twin.nextSibling;
    patch(twin, child);
  }
  while (next) next = drop(next);
}

/** @param {Node} node */
function key(node) {
  return `${node.nodeName} ${node instanceof Element ? (node.getAttribute("id") ?? "") : ""}`;
}

/** @param {ChildNode} node */
function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

/**
 * @param {HTMLSelectElement} old
 * @param {HTMLSelectElement} fresh
 */
function keepChoice(old, fresh) {
  const usual = (old.querySelector("option[selected]") ?? old.options[0])?.getAttribute("value");
  const stillThere = [...fresh.options].some((option) => option.value === old.value);
  if (old.name === fresh.name && old.value !== usual && stillThere) fresh.value = old.value;
}
