// @ts-check
// Reads a provision as someone types it into the search box: `art. 385¹ § 1 k.c.`, `385(1) par 1 kc`, `kodeks cywilny`.

/** @typedef {{abbreviations: string[], titles: string[]}} ActNames */
/** @typedef {[act: string, unit: string, name: string]} Provision */
/** @typedef {{article: string, lastArticle: number | null, steps: string[]}} TypedUnit */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
const NUMBER = String.raw`\d+[a-z]{0,3}(?:\^\d+[a-z]{0,3})?(?![a-z\d])`;
const STEP = String.raw`[\s,]*(?:(?:§+|par(?:agraf\w*)?|ust(?:ep\w*)?|pkt|punkt\w*|tiret)\.?\s*(${NUMBER})\)?|lit(?:era)?\.?\s*([a-z]{1,2})\b\)?)`;
const UNIT = String.raw`(?:\bart(?:ykul\w*)?\.?\s*|(?<![\w/^]))(${NUMBER})(?:\s*[-–]\s*(\d+))?((?:${STEP})*)`;
/** What may stand beside a provision and says nothing of which it is: a date, a sentence, or a joining word. */
const ASIDES = /\bz dnia \d+[ .]\S+[ .]\d{4}(?: ?r\b\.?)?|\bzd(?:anie)?\b\.?\s*\w+/g;
const FILLERS = new Set(["ustawa", "ustawy", "ustawie", "o", "i", "w", "z", "oraz", "lub"]);
/** Two words are taken for forms of one if they start with this many letters in common. */
const STEM_LETTERS = 4;

/** @type {(text: string) => string} */
const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ł", "l");

/**
 * Writes indexes and acts' ids as the tables do, `385^1` and `du/1964/93`, and an abbreviation apart from the number before it.
 * @type {(text: string) => string}
 */
const inPlainForm = (text) =>
  folded(text.replace(new RegExp(`\\s*⁽?([${RAISED}]+)⁾?`, "gu"), "^$1"))
    .replace(/(?<=\d[a-z]?)\s*(?:\^?[([{]|<sup>|\^|\bind(?:eks)?\.?|\bze? zn(?:aczkiem)?\.?)\s*(\d+[a-z]{0,3})\b(?:[)\]}]|<\/sup>)?/g, "^$1")
    // Copied from a PDF, `art. 385¹` and `art. 190a` often come with a space.
    .replace(/(?<=\bart\.?\s*\d+) (\d{1,2})\b/g, "^$1")
    .replace(/(?<=\bart\.?\s*\d+) ([a-h])(?= |$)/g, "$1")
    .replace(/(?<=\d[a-j]?)(?=k\.|k[a-z]{1,3}\b|ust|pkt|par|lit)/g, " ")
    .replace(/\bdz\.? ?u\.? ?(?:z )?(\d{4})(?: ?r\.?)?,?(?: nr \d+,?)? poz\.? ?(\d+)/g, "du/$1/$2");

/** @type {(text: string) => string} */
const lettersOf = (text) => folded(text).replace(/[^a-z\d]/g, "");

/** @type {(text: string) => string[]} */
const tellingWords = (text) => folded(text).split(/[^a-z\d]+/).filter((word) => word && !FILLERS.has(word));

/** @type {(first: string, second: string) => boolean} */
function isSameWord(first, second) {
  const stem = Math.max(STEM_LETTERS, Math.max(first.length, second.length) - 3);
  return first === second || (first.length >= stem && first.slice(0, stem) === second.slice(0, stem));
}

/**
 * The acts that a text names. A whole name wins over a part of a longer one.
 * @type {(text: string, acts: Record<string, ActNames>) => {ids: string[], isWholeName: boolean}}
 */
function actsNamed(text, acts) {
  const words = tellingWords(text);
  /** @type {(own: string[], others: string[]) => boolean} */
  const areAmong = (own, others) => own.every((word) => others.some((other) => isSameWord(word, other)));
  const letters = [lettersOf(text), words.join("")];
  const whole = [];
  const partial = [];
  for (const [id, { abbreviations, titles }] of Object.entries(acts)) {
    const fitting = titles.map(tellingWords).filter((title) => areAmong(words, title));
    const isAbbreviated = abbreviations.some((abbreviation) => letters.includes(lettersOf(abbreviation)));
    if (isAbbreviated || text.trim() === folded(id) || fitting.some((title) => areAmong(title, words))) whole.push(id);
    else if (fitting.length) partial.push(id);
  }
  return { ids: whole.length ? whole : partial, isWholeName: whole.length > 0 };
}

/** @type {(match: RegExpMatchArray) => TypedUnit} */
const unitOf = ([, article, lastArticle, steps]) => ({
  article,
  lastArticle: lastArticle ? Number(lastArticle) : null,
  steps: [...steps.matchAll(new RegExp(STEP, "g"))].map(([, number, letter]) => number ?? letter),
});

/**
 * Whether one unit lies within the other. `3851` also means `385^1`, as an index is lost in copying.
 * @type {(typed: TypedUnit, unit: string) => boolean}
 */
function overlaps(typed, unit) {
  const match = folded(unit).match(new RegExp(UNIT));
  if (!match) return false;
  const { article, steps } = unitOf(match);
  if (typed.lastArticle !== null) return parseInt(typed.article) <= parseInt(article) && parseInt(article) <= typed.lastArticle;
  /** @type {(typedNumber: string, number: string) => boolean} */
  const means = (typedNumber, number) => typedNumber === number || typedNumber === number.replace("^", "");
  return means(typed.article, article) && typed.steps.every((step, depth) => depth >= steps.length || means(step, steps[depth]));
}

/**
 * A test of whether a provision is one that the query names, or null if it names none.
 * `isSure` is false where the query may as well be words to search for, as a bare number is.
 * @type {(query: string, acts: Record<string, ActNames>) => {fits: (provision: Provision) => boolean, isSure: boolean} | null}
 */
function typedProvisions(query, acts) {
  const parts = inPlainForm(query).replace(ASIDES, " ").split(/;|\bw zw(?:iazku|\.)?\s*z\b/);
  /** @type {((provision: Provision) => boolean)[]} */
  const tests = [];
  let isSure = /\bart(?:ykul\w*)?\.?\s*\d/.test(parts.join(" "));
  /** @type {string[] | null} */
  let ids = null;
  // In `art. 5 w zw. z art. 6 k.c.` the last act is also the first provision's.
  for (const part of parts.reverse()) {
    const [actId] = part.match(/\b(?:du|mp|eu)\/[\w/]+/) ?? [""];
    const rest = part.replace(actId, " ");
    const units = [...rest.matchAll(new RegExp(UNIT, "g"))].map(unitOf);
    const actName = actId || rest.replace(new RegExp(UNIT, "g"), " ");
    if (tellingWords(actName).length) {
      const named = actsNamed(actName, acts);
      if (!named.isWholeName && !units.length) return null;
      ids = named.ids;
      isSure ||= named.isWholeName && units.length > 0;
    } else if (!units.length) {
      continue;
    }
    const ownIds = ids;
    tests.push(([act, unit]) => (!ownIds || ownIds.includes(act)) && (!units.length || units.some((typed) => overlaps(typed, unit))));
  }
  return tests.length ? { fits: (provision) => tests.some((test) => test(provision)), isSure } : null;
}
