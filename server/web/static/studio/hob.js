/** Talking to Hob. His proposal lives in this tab, from page to page, until it is accepted or discarded. */

import { announce, call, changeList, el, icon, world } from "./client.js";
import { counted, fittings, folded } from "./fitted.js";

/**
 * @typedef {import("./client.js").Change} Change
 * @typedef {{ id: string, accepted: boolean, problems: string[], unweighed: string[], verdict: string }} Appraisal
 * @typedef {import("./fitted.js").Fitted & { message: string, by: string, said: string, trouble: string,
 *   problems: string[], ending?: string }} Exchange
 * @typedef {{ base: number, edits: unknown[], changes: Change[], appraisals: Appraisal[] }} Proposal
 */

const KEPT = 20;
const SHOWN_OPEN = 12;
const IDEAS = ["Give the world the classic wizard spells up to 3rd level", "A blood magic paid in Blood Oath"];
const key = `hob:${world.id}`;

/** @param {Exchange} exchange */
function exchangeOf(exchange) {
  const who = exchange.by === "built-in" ? "Built-in Hob, with no model" : `Hob, by ${exchange.by}`;
  const faults = [exchange.trouble, ...exchange.problems].filter(Boolean);
  return el(
    "li",
    {},
    el("p", { class: "asked" }, el("span", { class: "unseen" }, "You: "), exchange.message),
    el("small", {}, who),
    exchange.said && el("p", { class: "said" }, exchange.said),
    faults.length > 0 && el("ul", { class: "alert" }, ...faults.map((fault) => el("li", {}, fault))),
    ...fittings(exchange),
    exchange.ending && el("p", { class: "fine" }, exchange.ending),
  );
}

/**
 * The changes, each new ability with its verdict. A long run of one sort is folded away.
 * @param {Proposal} proposal
 */
function changesOf({ changes, appraisals }) {
  /** @param {Change[]} some */
  const listed = (some) => {
    const list = changeList(some);
    some.forEach(({ path: [part, id] }, place) => {
      const found = part === "abilities" && appraisals.findLast((each) => each.id === id);
      if (!found) return;
      const [tone, word] = found.accepted ? ["fair", "Fair"] : found.problems.length ? ["unfair", "Out of balance"] : ["", "Yours to judge"];
      const verdict = found.verdict.replace("waits for the host", "is yours to judge");
      list.children[place]?.append(el("small", { class: `weighed ${tone}` }, el("b", { class: "tag" }, word), " ", verdict));
    });
    return list;
  };
  if (changes.length <= SHOWN_OPEN) return [listed(changes)];
  /** @type {Map<string, Change[]>} */
  const sorts = new Map();
  for (const change of changes) {
    const sort = `${change.what} ${change.kind}`;
    sorts.set(sort, [...(sorts.get(sort) ?? []), change]);
  }
  return [...sorts]
    .sort(([, first], [, second]) => second.length - first.length)
    .map(([sort, some]) => folded(`${sort}: ${some.length}`, some.length <= 4, listed(some)));
}

/** @param {HTMLElement} container */
export function mount(container) {
  /** @type {{ talk: Exchange[], proposal: Proposal | null }} */
  const state = JSON.parse(sessionStorage.getItem(key) ?? '{"talk": [], "proposal": null}');
  const log = el("ol", { class: "talk", "aria-live": "polite" });
  const waiting = el("p", { class: "fine", role: "status" });
  const fault = el("p", { class: "alert", role: "alert", hidden: true });
  const card = el("section", { class: "card proposal", "aria-label": "Hob's proposal" });
  const box = el("textarea", { rows: 2, maxlength: 2000, "aria-label": "Ask Hob", required: true });
  const send = el("button", { class: "primary", "aria-label": "Send" }, icon("onward"));
  const form = el("form", { onsubmit: ask }, box, send);
  const ideas = IDEAS.map((idea) => el("button", { type: "button", onclick: () => suggest(idea) }, idea));
  const about = "I add from the libraries, write new abilities, and change what is here. Nothing is saved until you accept it.";
  const hello = el("div", { class: "hello" }, el("p", { class: "said" }, about), ...ideas);
  let busy = false;

  /** @param {string} idea */
  function suggest(idea) {
    box.value = idea;
    box.focus();
  }

  function showProposal() {
    const { proposal, talk } = state;
    hello.hidden = talk.length > 0;
    card.hidden = !proposal;
    box.placeholder = proposal ? "Ask for something different, or more" : "What shall we build?";
    if (!proposal) return card.replaceChildren();
    card.replaceChildren(
      el("h3", {}, `${counted(proposal.changes.length, "change")}, not saved yet`),
      ...changesOf(proposal),
      el(
        "div",
        { class: "row" },
        el("button", { type: "button", class: "primary", onclick: accept }, "Accept"),
        el("button", { type: "button", onclick: () => busy || settle("Discarded.") }, "Discard"),
      ),
    );
  }

  function keep() {
    showProposal();
    sessionStorage.setItem(key, JSON.stringify(state));
  }

  /**
   * One thing at a time. If it fails, all stays as it was.
   * @param {string} doing
   * @param {() => Promise<void>} work
   */
  async function attempt(doing, work) {
    if (busy) return;
    busy = send.disabled = box.readOnly = fault.hidden = true;
    waiting.textContent = doing;
    waiting.scrollIntoView({ block: "nearest" });
    try {
      await work();
    } catch (error) {
      fault.textContent = error instanceof Error ? error.message : String(error);
      fault.hidden = false;
      fault.scrollIntoView({ block: "nearest" });
    }
    waiting.textContent = "";
    busy = send.disabled = box.readOnly = false;
  }

  /** @param {SubmitEvent} event */
  function ask(event) {
    event.preventDefault();
    return attempt("Hob is working on it…", async () => {
      const message = box.value;
      const earlier = state.talk.map((each) => ({ message: each.message, said: `${each.said} ${each.ending ?? ""}`.trim() }));
      const reply = await call("POST", "hob", { message, earlier, base: state.proposal?.base, edits: state.proposal?.edits });
      const { base, edits, changes, appraisals, ...rest } = reply;
      // A model can say that it did what it did not.
      const isIdle = JSON.stringify(edits) === JSON.stringify(state.proposal?.edits ?? []);
      const exchange = { message, ...rest, ending: isIdle ? "No changes came of this." : undefined };
      state.talk = [...state.talk, exchange].slice(-KEPT);
      state.proposal = edits.length ? { base, edits, changes, appraisals: [...(state.proposal?.appraisals ?? []), ...appraisals] } : null;
      box.value = "";
      log.append(exchangeOf(exchange));
      keep();
      log.lastElementChild?.scrollIntoView({ block: "start" });
    });
  }

  function accept() {
    return attempt("Saving…", async () => {
      const saved = await call("POST", "edits", { base: state.proposal?.base, edits: state.proposal?.edits });
      announce(saved);
      settle(`Saved as version ${saved.version}.`);
      const undo = el("button", { type: "button", class: "quiet" }, icon("undo"), "Undo that");
      undo.onclick = () =>
        attempt("Undoing…", async () => {
          announce(await call("POST", `versions/${saved.version}/undo`));
          undo.replaceWith(el("p", { class: "fine" }, "Undone."));
          box.focus();
        });
      log.lastElementChild?.append(undo);
    });
  }

  /** @param {string} ending */
  function settle(ending) {
    const last = state.talk.at(-1);
    if (last) last.ending = ending;
    log.lastElementChild?.append(el("p", { class: "fine" }, ending));
    state.proposal = null;
    keep();
    box.focus();
  }

  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  log.append(...state.talk.map(exchangeOf));
  showProposal();
  container.classList.add("hob");
  container.append(el("div", { class: "pages" }, hello, log, card, waiting, fault), form);
  log.lastElementChild?.scrollIntoView({ block: "start" });
}
