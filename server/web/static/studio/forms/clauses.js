/** A gate as words, and back again: “knows Water” is `@has.water`. */

/**
 * @typedef {{ words: string, formula: string, of?: string, aimed?: boolean }} Verb `ID` and `N` stand for what is picked.
 * @typedef {{ verb: Verb, id?: string, count?: number }} Clause
 * @typedef {{ join: "and" | "or", clauses: Clause[] }} Gate
 */

const KINDS = "classes roles creature_tags creatures";
const NUMBERS = "numbers tracks checks";

/** @param {string} yes @param {string} no @param {string} formula @param {string} [of] @returns {Verb[]} */
const either = (yes, no, formula, of) => [
  { words: yes, formula, of },
  { words: no, formula: `not ${formula}`, of },
];

/** @param {string} start @param {string} formula @param {string} [of] @returns {Verb[]} */
const compared = (start, formula, of) =>
  Object.entries({ ">=": "at least", "<=": "at most", ">": "above", "<": "below", "==": "exactly" }).map(([sign, words]) => ({
    words: `${start} ${words}`,
    formula: `${formula} ${sign} N`,
    of,
  }));

/** @type {Record<string, Verb[]>} */
export const VERBS = {
  "Who they are": [
    ...either("knows", "doesn't know", "@has.ID", "abilities"),
    ...either("is a", "isn't a", "@is.ID", KINDS),
    ...either("is of the people", "isn't of the people", "@people.ID", "peoples"),
    ...compared("level", "@level").slice(0, 2),
    { words: "level in a class at least", formula: "@class.ID >= N", of: "classes" },
    { words: "rank in an ability at least", formula: "@rank.ID >= N", of: "abilities" },
    ...either("is trained in", "isn't trained in", "@trained.ID", "checks gear_tags gear"),
  ],
  "How they stand": [
    ...either("has the condition", "hasn't the condition", "@condition.ID", "conditions"),
    ...either("carries", "doesn't carry", "@carries.ID", "gear"),
    ...either("has equipped", "hasn't equipped", "@wears.ID", "gear_tags gear"),
    ...either("is in a fight", "isn't in a fight", "@fighting"),
    ...compared("has a number", "@ID", NUMBERS),
  ],
  "The story so far": [
    ...either("the flag is set", "the flag isn't set", "@flag.ID", "flags"),
    ...either("has been to", "hasn't been to", "@visited.ID", "scenes"),
    ...either("someone is down", "someone isn't down", "@down.ID", "persons"),
  ],
  "The target and the roll": [
    ...either("the target is a", "the target isn't a", "@target.is.ID", KINDS),
    ...either("the target has", "the target hasn't", "@target.condition.ID", "conditions"),
    ...compared("the target has a number", "@target.ID", NUMBERS),
    ...either("the success is partial", "the success isn't partial", "@partial"),
    ...either("it is a critical", "it isn't a critical", "@critical"),
  ].map((verb) => ({ ...verb, aimed: true })),
};

const PATTERNS = Object.values(VERBS)
  .flat()
  .map((verb) => {
    const pattern = verb.formula.replaceAll(".", "\\.").replace(/ ([<>=]+) /, " ?$1 ?");
    return { verb, pattern: new RegExp(`^${pattern.replace("ID", "(?<id>[a-z][a-z0-9_]*)").replace("N", "(?<count>-?\\d{1,9})")}$`) };
  });

/**
 * Undefined for a formula that words cannot say.
 * @param {string} formula
 * @param {(clause: Clause) => boolean} fits Whether a clause is one that could have been picked here.
 * @returns {Gate | undefined}
 */
export function inWords(formula, fits) {
  const text = formula.trim().replace(/\s+/g, " ");
  const join = text.includes(" or ") ? "or" : "and";
  const clauses = [];
  for (const part of text ? text.split(` ${join} `) : []) {
    const clause = PATTERNS.flatMap(({ verb, pattern }) => {
      const found = pattern.exec(part);
      return found ? [{ verb, id: found.groups?.id, count: found.groups?.count ? Number(found.groups.count) : undefined }] : [];
    }).find(fits);
    if (!clause) return undefined;
    clauses.push(clause);
  }
  return { join, clauses };
}

/** A clause that is not filled in yet is left out. @param {Gate} gate */
export function asFormula({ join, clauses }) {
  return clauses
    .filter(({ verb, id, count }) => (!verb.of || id) && (!verb.formula.includes("N") || count !== undefined))
    .map(({ verb, id, count }) => verb.formula.replace("N", String(count)).replace("ID", () => id ?? ""))
    .join(` ${join} `);
}
