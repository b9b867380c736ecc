/** Asking where a hero, a card or a lorebook is to go. */

import { call, el, world } from "./client.js";

/**
 * @typedef {{ kind: string, name: string, summary: string, world: string }} Identified
 * @typedef {[value: string, label: string][]} Options
 */

const asked = new URLSearchParams(location.search);

/**
 * A choice, and under it whatever `then` asks about the option that is chosen.
 * @param {string} label
 * @param {string} name
 * @param {Options} options
 * @param {(string | null)[]} [wanted] The first of these that is an option is chosen.
 * @param {(value: string) => Promise<Node[]>} [then]
 * @returns {Promise<Node[]>}
 */
async function choice(label, name, options, wanted = [], then = async () => []) {
  const select = el("select", { name }, ...options.map(([value, text]) => el("option", { value }, text)));
  const first = wanted.find((each) => options.some(([value]) => value === each));
  if (first) select.value = first;
  const further = el("div", { class: "choices" }, ...(await then(select.value)));
  select.addEventListener("change", async () => {
    const chosen = select.value;
    further.replaceChildren();
    const next = await then(chosen).catch((error) => [el("p", { class: "alert", role: "alert" }, error.message)]);
    if (select.value === chosen) further.replaceChildren(...next);
  });
  return [el("label", {}, label, select), further];
}

/** @param {string} text */
function nowhere(text) {
  return [el("p", { "data-nowhere": true }, text, " ", el("a", { href: "/studio" }, "Make one in the Studio"), ".")];
}

/** @param {Identified} found */
async function intoWorld(found) {
  const then = found.kind === "card" ? meeting : undefined;
  if (world.id) return [el("input", { type: "hidden", name: "into", value: world.id }), ...((await then?.(world.id)) ?? [])];
  /** @type {{ id: string, name: string }[]} */
  const worlds = await call("GET", "/api/studio/worlds");
  if (!worlds.length) return nowhere("This goes into a world of your own, and you have none yet.");
  /** @type {Options} */
  const options = worlds.map((each) => [each.id, each.name]);
  return choice("Into the world", "into", options, [asked.get("world"), found.world], then);
}

/** @param {string} id */
async function meeting(id) {
  /** @type {{ value: { id: string, name: string, scenes: { id: string, title: string }[] }[] | null }} */
  const { value } = await call("GET", `/api/studio/worlds/${id}/entry?path=adventures`);
  /** @type {Options} */
  const options = [
    ["", "In a new adventure of their own"],
    ["anywhere", "Anywhere: the narrator knows them as lore"],
  ];
  for (const story of value ?? []) {
    for (const scene of story.scenes) options.push([`${story.id}/${scene.id}`, `${story.name}: ${scene.title}`]);
  }
  return choice("Where are they met?", "meet", options);
}

/** @param {Identified} found */
async function newGame(found) {
  /** @type {[{ id: string, name: string, problems: string[], adventures: { id: string, name: string }[] }[], any]} */
  const [all, teller] = await Promise.all([call("GET", "/api/worlds"), call("GET", "/api/storyteller")]);
  const worlds = all.filter((each) => !each.problems.length);
  /** @param {string} id */
  const story = (id) => {
    /** @type {Options} */
    const options = (worlds.find((each) => each.id === id)?.adventures ?? []).map((each) => [each.id, each.name]);
    if (teller.model) options.push(["-", "A premise of your own"]);
    return choice("Story", "adventure", [...options, ["--", "No story"]], [], async (value) =>
      value === "-" ? [el("label", {}, "Your premise", el("textarea", { name: "premise", rows: 3, required: true }))] : [],
    );
  };
  /** @type {Options} */
  const options = worlds.map((each) => [each.id, each.name]);
  return choice("World", "world", options, [found.world, asked.get("play")], story);
}

/** @param {{ id: string, title: string, world: string, heroes: string[] }[]} tables */
function runningGame(tables) {
  /** @param {string} id */
  const seat = async (id) => {
    /** @type {{ seats: { number: number, name: string, hero: { name: string } | null }[] }} */
    const { seats } = await call("GET", `/api/tables/${id}`);
    /** @type {Options} */
    const options = seats.flatMap(({ number, name, hero }) => (hero ? [[`${number}`, `${name}, in place of ${hero.name}`]] : []));
    if (!options.length) return [el("p", { "data-nowhere": true }, "Nobody plays a hero there yet. Invite a player first.")];
    return choice("Played by", "seat", options, [asked.get("seat")]);
  };
  /** @type {Options} */
  const options = tables.map((each) => [each.id, [each.title, ...each.heroes].join(" · ")]);
  return choice("Game", "table", options, [asked.get("table")], seat);
}

/**
 * The fields of the form. One named `into` is a world of the Studio, and the others are the import's parameters.
 * @param {Identified} found
 * @returns {Promise<Node[]>}
 */
export async function destination(found) {
  if (found.kind === "world" || found.kind === "game") return [];
  if (found.kind !== "hero" || world.id) return intoWorld(found);
  const tables = await call("GET", "/api/tables");
  /** @type {Options} */
  const options = [["new", "Begin a new game"]];
  if (tables.length) options.push(["running", "Join a running game"]);
  options.push(["ready", "Become a ready hero of a world"]);
  const wanted = [asked.has("table") ? "running" : asked.has("world") ? "ready" : "new"];
  return choice("They are to", "", options, wanted, (value) =>
    value === "new" ? newGame(found) : value === "running" ? runningGame(tables) : intoWorld(found),
  );
}
