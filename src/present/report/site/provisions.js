// @ts-check
// Reads a provision as someone types it into the search box: `art. 385¹ § 1 k.c.`, `385(1) par 1 kc`, `kodeks cywilny`.

/** @typedef {{abbreviations: string[], titles: string[]}} ActNames */
/** @typedef {[act: string, unit: string, name: string]} Provision */
/** One level below the article. `§ 1 i 3-5` has the ranges 1 to 1 and 3 to 5. @typedef {{level: number, ranges: [first: string, last: string][]}} Step */
/** `§ 1 pkt 2 i § 3` has two paths. @typedef {{article: string, lastArticle: number | null, paths: Step[][]}} TypedUnit */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
const NUMBER = String.raw`\d+[a-z]{0,3}(?:\^\d+[a-z]{0,3})?(?![a-z\d])`;
const AND = String.raw`\s*,\s*|\s+(?:i|oraz|lub)\s+`;
const LIST_SIGN = String.raw`(?:\s*[-–]\s*|${AND})`;
const NUMBERED_STEP = String.raw`(§+|par(?:agraf\w*)?|ust(?:ep\w*)?|pkt|punkt\w*|tiret)\.?\s*(${NUMBER}(?:\)?${LIST_SIGN}${NUMBER})*)`;
const LETTERED_STEP = String.raw`lit(?:era)?\.?\s*([a-z]{1,2}\b(?:\)?${LIST_SIGN}[a-z]\b(?!\.))*)`;
const STEP = String.raw`(?:${AND}|\s*)(?:${NUMBERED_STEP}|${LETTERED_STEP})\)?`;
/** How the name of each level starts, from the highest. */
const LEVELS = [/^(?:§|par|ust)/, /^(?:pkt|punkt)/, /^lit/, /^tiret/];
const ARTICLE = String.raw`\bart(?:ykul\w*)?\.?\s*`;
const UNIT = String.raw`(?:${ARTICLE}|(?<![\w/^]))(${NUMBER})(?:\s*[-–]\s*(\d+))?((?:${STEP})*)`;
const ACT_ID = /\b(?:du|mp|eu)\/[\w/]+/g;
/** What may stand beside a provision and says nothing of which it is: a date, a sentence, `i nast.`, `t.j.` or `ze zm.`. */
const ASIDES = new RegExp(
  [
    String.raw`\bz (?:dnia |dn\. ?)?\d{1,2}[ .]\S+[ .]\d{4}(?: ?r(?:oku)?\b\.?)?`,
    String.raw`\bzd(?:anie)?\b\.?\s*\w+`,
    String.raw`(?<=\d[a-z]?\)?\s+)i n(?:ast\w*)?\b\.?`,
    String.raw`\bt\.? ?j\b\.?|\btekst jedn\w*\.?`,
    String.raw`\b(?:ze|z pozn\w*\.?) ?zm(?:ianami)?\b\.?`,
  ].join("|"),
  "g",
);
/** Where one citation ends and the next starts: at `;` or `w zw. z`, at a second `art.`, or at a number that follows an act. */
const BETWEEN_CITATIONS = new RegExp(
  String.raw`;|\bw zw(?:iazku|\.)?\s*z\b|(?<=${ARTICLE}\d.*)(?:${AND}|\s+)(?=${ARTICLE}\d)|(?<=\d.*[a-z.]{2})(?:${AND})(?=\d)`,
);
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
    .replace(/(?<=\d) (\d{1,2})\b/g, "^$1")
    .replace(/(?<=\bart\.?\s*\d+) ([a-h])(?= |$)/g, "$1")
    .replace(/(?<=\d[a-j]?)(?=k\.|k[a-z]{1,3}\b|ust|pkt|par|lit)/g, " ")
    .replace(/\bdz\.? ?u\.? ?(?:z )?(\d{4})(?: ?r\.?)?,?(?: nr \d+,?)? poz\.? ?(\d+)(?:(?:, | i )\d+\b)*/g, "du/$1/$2")
    .replace(/\b[uw]e\)? ?(?:nr (\d+)\/(\d{4})|(\d{4})\/(\d+)|(\d+)\/(\d{4}))\b/g, (_, ...found) => `eu/${found[1] ?? found[2] ?? found[5]}/${found[0] ?? found[3] ?? found[4]}`);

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

/** @type {(match: RegExpMatchArray) => Step} */
function stepOf([, label = "lit", numbers, letters]) {
  const listed = (numbers ?? letters).replaceAll(")", "").split(new RegExp(AND));
  const ends = listed.map((range) => range.split(/\s*[-–]\s*/));
  return { level: LEVELS.findIndex((start) => start.test(label)), ranges: ends.map(([first, last = first]) => [first, last]) };
}

/** @type {(match: RegExpMatchArray) => TypedUnit} */
function unitOf([, article, lastArticle, steps]) {
  /** @type {Step[][]} */
  const paths = [[]];
  for (const step of [...steps.matchAll(new RegExp(STEP, "g"))].map(stepOf)) {
    const path = paths[paths.length - 1];
    const above = path.filter(({ level }) => level < step.level);
    if (above.length === path.length) path.push(step);
    else paths.push([...above, step]);
  }
  return { article, lastArticle: lastArticle ? Number(lastArticle) : null, paths };
}

/** `3851` also means `385^1`, as an index is lost in copying. @type {(typed: string, number: string) => boolean} */
const means = (typed, number) => typed === number || typed === number.replace("^", "");

/** @type {(first: string, second: string) => boolean} */
const isInOrder = (first, second) => first.localeCompare(second, "en", { numeric: true }) <= 0;

/** @type {(step: Step, number: string) => boolean} */
const covers = ({ ranges }, number) => ranges.some(([first, last]) => means(first, number) || (isInOrder(first, number) && isInOrder(number, last)));

/**
 * Whether one unit lies within the other.
 * @type {(typed: TypedUnit, unit: string) => boolean}
 */
function overlaps(typed, unit) {
  const match = folded(unit).match(new RegExp(UNIT));
  if (!match) return false;
  const { article, paths } = unitOf(match);
  if (typed.lastArticle !== null) return parseInt(typed.article) <= parseInt(article) && parseInt(article) <= typed.lastArticle;
  const numbers = paths[0].map(({ ranges }) => ranges[0][0]);
  return means(typed.article, article) && typed.paths.some((path) => path.every((step, depth) => depth >= numbers.length || covers(step, numbers[depth])));
}

/**
 * The units of one citation, and its act if it names one.
 * @type {(text: string, acts: Record<string, ActNames>) => {units: TypedUnit[], act: {name: string, ids: string[], isWholeName: boolean} | null}}
 */
function citationIn(text, acts) {
  const [actId = ""] = text.match(ACT_ID) ?? [];
  const rest = text.replace(ACT_ID, " ");
  const units = [...rest.matchAll(new RegExp(UNIT, "g"))].map(unitOf);
  const words = rest.replace(new RegExp(UNIT, "g"), " ").replace(/[\s(),–-]+/g, " ").trim();
  // A place in the journal may be that of a consolidated text, and then only the words tell the act.
  const isKnownId = Object.keys(acts).some((id) => folded(id) === actId);
  const name = isKnownId || !tellingWords(words).length ? actId : words;
  return { units, act: name ? { name, ...actsNamed(name, acts) } : null };
}

/**
 * A test of whether a provision is one that the query names, or null if it names none.
 * `isSure` is false where the query may as well be words to search for, as a bare number is.
 * @type {(query: string, acts: Record<string, ActNames>) => {fits: (provision: Provision) => boolean, isSure: boolean, unknownActs: string[]} | null}
 */
function typedProvisions(query, acts) {
  const plain = inPlainForm(query).replace(ASIDES, " ");
  const citations = plain.split(BETWEEN_CITATIONS).map((text) => citationIn(text, acts)).filter(({ units, act }) => units.length || act);
  if (!citations.length || citations.some(({ units, act }) => !units.length && !act?.isWholeName)) return null;
  /** @type {((provision: Provision) => boolean)[]} */
  const tests = citations.map(({ units }, place) => {
    // In `art. 5 w zw. z art. 6 k.c.` the last act is also the first provision's, and in `k.c. art. 5 i art. 6` the other way round.
    const ids = [...citations.slice(place), ...citations.slice(0, place).reverse()].find(({ act }) => act)?.act?.ids;
    return ([act, unit]) => (!ids || ids.includes(act)) && (!units.length || units.some((typed) => overlaps(typed, unit)));
  });
  return {
    fits: (provision) => tests.some((test) => test(provision)),
    isSure: new RegExp(String.raw`${ARTICLE}\d`).test(plain) || citations.some(({ units, act }) => units.length > 0 && act?.isWholeName),
    unknownActs: citations.flatMap(({ act }) => (act && !act.ids.length ? [act.name] : [])),
  };
}
