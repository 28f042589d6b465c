// @ts-check
// Filters the list of items. The filters stand in the address, so a view can be linked to and gone back to.

/** @typedef {[model: number, isRight: boolean | null, marks: (number | null)[], tags: string[], setup: string | null]} Answer */
/** @typedef {{name: string, label: string, kind: "rate" | "fault" | "mean" | "pooled", outOf: number}} Mark */
/** @typedef {{id: string, name: string, file: string, task: string, slices: string[], provisions: Provision[], gold: string | null, text: string, answers: Answer[]}} Item */
/**
 * One condition that an address may have. `values` gives the label of each value that it knows.
 * @typedef {{label: string, values: Map<string, string>, item?: (value: string) => (item: Item) => boolean, answer?: (value: string) => (answer: Answer, item: Item) => boolean}} Filter
 */

/**
 * @type {{models: string[], tasks: {name: string, title: string, marks: Mark[]}[], items: Item[], acts: Record<string, ActNames>,
 *   dimensions: Record<string, [label: string, values: Record<string, string>]>, shared: Record<string, string[]>, causes: string[], endings: string[],
 *   suites: Record<string, {label: string, benchmarks: [task: string, slices: string[]][]}>}}
 */
// @ts-ignore: items-data.js declares it.
const { models, tasks, items, acts, dimensions, shared, suites, causes, endings } = DATA;
const PAGE_SIZE = 50;
const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const [list, count, more, chips, notice] = ["list", "count", "more", "chips", "notice"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const marksByTask = new Map(tasks.map((task) => [task.name, task.marks]));

/** The conditions in force, by name. @type {Map<string, string>} */
let chosen = new Map();
/** @type {{item: Item, answers: Answer[]}[]} */
let found = [];

/** @type {(tag: string, text: string, className?: string) => HTMLElement} */
const element = (tag, text, className = "") => Object.assign(document.createElement(tag), { textContent: text, className });
/** @type {(values: string[]) => Map<string, string>} */
const inWords = (values) => new Map(values.map((value) => [value, value.replaceAll("_", " ")]));
/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/**
 * The chosen mark of an item's task, with a reply's share of it. A mark of many replies together counts as not chosen.
 * @type {(answer: Answer, item: Item) => {mark: Mark, share: number | null} | null}
 */
function chosenMark([, , shares], item) {
  const marks = marksByTask.get(item.task) ?? [];
  const index = marks.findIndex((mark) => mark.name === chosen.get("mark") && mark.kind !== "pooled");
  return index < 0 ? null : { mark: marks[index], share: shares[index] };
}

/** @type {(mark: Mark, share: number | null) => boolean | null} */
const earns = (mark, share) => (share === null ? null : share === (mark.kind === "fault" ? 0 : 1));

/** @type {(answer: Answer, item: Item) => boolean | null} */
function isRight(answer, item) {
  const marked = chosenMark(answer, item);
  return marked ? earns(marked.mark, marked.share) : answer[1];
}

/** @type {(answer: Answer, item: Item) => boolean} */
const lostAnyMark = ([, isMainRight, shares], item) =>
  isMainRight === false || (marksByTask.get(item.task) ?? []).some((mark, index) => earns(mark, shares[index]) === false);

/** A filter by one of the tags that replies have. @type {(name: string, label: string, always?: string[]) => Filter} */
function byTag(name, label, always = []) {
  const values = new Set(always);
  for (const { answers } of items) {
    for (const [, , , tags] of answers) {
      for (const tag of tags) if (tag.startsWith(`${name}=`)) values.add(tag.slice(name.length + 1));
    }
  }
  return { label, values: inWords([...values].sort()), answer: (value) => ([, , , tags]) => tags.includes(`${name}=${value}`) };
}

/** @type {(label: string, name: string, labels: Record<string, string>) => Filter} */
const bySlice = (label, name, labels) => ({ label, values: new Map(Object.entries(labels)), item: (value) => (item) => item.slices.includes(`${name}=${value}`) });

const modelNames = new Map(models.map((name) => [name, name]));
/** @type {Map<string, Filter>} */
const filters = new Map(Object.entries({
  area: bySlice("area", "area", {}),
  year: bySlice("year", "year", {}),
  ...Object.fromEntries(Object.entries(dimensions).map(([name, [label, labels]]) => [name, bySlice(label, name, labels)])),
  task: { label: "task", values: new Map(tasks.map((task) => [task.name, task.title])), item: (value) => (item) => item.task === value },
  model: { label: "model", values: modelNames, answer: (value) => ([model]) => models[model] === value },
  also: { label: "also answered by", values: modelNames, item: (value) => (item) => item.answers.some(([model]) => models[model] === value) },
  mark: {
    label: "mark",
    values: new Map(tasks.flatMap((task) => task.marks).reverse().map((mark) => [mark.name, mark.label])),
    item: (value) => (item) => (marksByTask.get(item.task) ?? []).some((mark) => mark.name === value),
    answer: () => (answer, item) => chosenMark(answer, item)?.share !== null,
  },
  result: {
    label: "result",
    values: new Map([["right", "right"], ["wrong", "wrong"], ["flawed", "lost any mark"]]),
    answer: (value) => (answer, item) => (value === "flawed" ? lostAnyMark(answer, item) : isRight(answer, item) === (value === "right")),
  },
  diagnosis: byTag("diagnosis", "cause", causes),
  ending: byTag("ending", "the reply was", endings),
  reply: { label: "reply", values: inWords(["scored"]), answer: () => ([, , , tags]) => !tags.includes("ending=failed") },
  cutoff: byTag("cutoff", "the model's training cut-off", ["before", "after"]),
  miss: byTag("miss", "miss", ["not_found", "misread"]),
  gold: byTag("gold", "the key's provision was", ["found"]),
  confidence: byTag("confidence", "stated confidence"),
  text: { label: "gold text", values: inWords(["confirmed", "unconfirmed", "missing"]), item: (value) => (item) => item.gold === value },
  cites: {
    label: "the key's act",
    values: new Map(Object.entries(acts).map(([id, { titles }]) => [id, titles[0]])),
    item: (value) => (item) => item.provisions[0]?.[0] === value,
  },
  suite: {
    label: "suite",
    values: new Map(Object.entries(suites).map(([name, { label }]) => [name, label])),
    item: (value) => (item) => suites[value].benchmarks.some(([task, slices]) => item.task === task && slices.every((slice) => item.slices.includes(slice))),
  },
  shared: {
    label: "shared by the compared runs",
    values: new Map(Object.entries(shared).map(([name, ids]) => [name, counted(ids.length, "item", "items")])),
    item: (value) => {
      const ids = new Set(shared[value]);
      return (item) => ids.has(item.id);
    },
  },
}));

/** @type {(query: string) => (item: Item) => boolean} */
function searchFor(query) {
  const provisions = typedProvisions(query, acts);
  const words = folded(query).split(/\s+/);
  return (item) => {
    if (provisions && item.provisions.some(provisions.fits)) return true;
    if (provisions?.isSure) return false;
    const text = folded(`${item.id} ${item.name} ${item.text}`);
    return words.every((word) => text.includes(word));
  };
}

/** The items that meet the conditions, each with those of its replies that do. @type {(conditions: Map<string, string>) => typeof found} */
function find(conditions) {
  const ofItems = [...conditions].flatMap(([name, value]) => (name === "search" ? searchFor(value) : (filters.get(name)?.item?.(value) ?? [])));
  const ofAnswers = [...conditions].flatMap(([name, value]) => filters.get(name)?.answer?.(value) ?? []);
  return items
    .filter((item) => ofItems.every((fits) => fits(item)))
    .map((item) => ({ item, answers: item.answers.filter((answer) => ofAnswers.every((fits) => fits(answer, item))) }))
    .filter(({ answers }) => answers.length);
}

/**
 * Counts the right answers of each set-up apart, and names the set-ups if there are several.
 * @type {(item: Item) => string[]}
 */
function rightCounts(item) {
  const model = chosen.get("model");
  const marked = item.answers.filter((answer) => (!model || models[answer[0]] === model) && isRight(answer, item) !== null);
  if (model && marked.length === 1) return [isRight(marked[0], item) ? "✓ right" : "✗ wrong"];
  const setups = [...new Set(marked.map(([, , , , setup]) => setup))];
  return setups.map((setup) => {
    const own = marked.filter(([, , , , its]) => its === setup);
    const name = setups.length > 1 ? `${setup ?? "unknown set-up"}: ` : "";
    return `${name}${own.filter((answer) => isRight(answer, item)).length} of ${own.length} right`;
  });
}

/** Works out one model's figure from the listed replies, so that a reader can check it against a table. @type {() => string} */
function figure() {
  const marked = found.flatMap(({ item, answers }) => answers.flatMap((answer) => chosenMark(answer, item) ?? []));
  if (!chosen.has("model") || chosen.has("result") || !marked.length) return "";
  const { label, kind, outOf } = marked[0].mark;
  const total = marked.reduce((sum, { share }) => sum + (share ?? 0), 0);
  const value = `${((outOf * total) / marked.length).toFixed(1)} out of ${outOf}`;
  const replies = counted(marked.length, "reply", "replies");
  return kind === "mean" ? `. The mean “${label}” of ${replies} is ${value}.` : `. “${label}” is true of ${total} of ${replies}: ${value}.`;
}

/** @type {() => void} */
function showMore() {
  for (const { item } of found.slice(list.children.length, list.children.length + PAGE_SIZE)) {
    const row = element("li", "");
    const facts = [item.provisions[0]?.[2], ...rightCounts(item)].filter(Boolean).join(" · ");
    row.append(
      Object.assign(element("a", item.name), { href: `items/${item.file}` }),
      Object.assign(element("p", item.text, "law"), { lang: "pl" }),
      element("small", facts),
    );
    list.append(row);
  }
  more.hidden = list.children.length >= found.length;
}

/** Shows the conditions that have no field in the form, each as a button that lifts it. @type {() => void} */
function showChips() {
  chips.replaceChildren();
  for (const [name, value] of chosen) {
    const filter = filters.get(name);
    if (!filter || form.elements.namedItem(name)) continue;
    const chip = Object.assign(element("button", `${filter.label}: ${filter.values.get(value)} ✕`), { type: "button", title: "Remove this filter" });
    chip.addEventListener("click", () => {
      chosen.delete(name);
      choose();
      count.focus();
    });
    chips.append(chip);
  }
}

/** @type {(warnings: string[]) => void} */
function show(warnings) {
  found = find(chosen);
  if (!found.length && chosen.get("result") === "wrong") {
    const flawed = find(new Map([...chosen, ["result", "flawed"]])).length;
    if (flawed) warnings.push(`No reply is wrong in this mark, but in ${counted(flawed, "item", "items")} another mark was lost. Choose the result “lost any mark”.`);
  }
  const provisions = typedProvisions(chosen.get("search") ?? "", acts);
  if (provisions && (provisions.isSure || !found.length)) {
    for (const name of provisions.unknownActs) warnings.push(`No item cites an act known as “${name}”. Try its abbreviation or its title.`);
  }
  notice.textContent = warnings.join(" ");
  notice.hidden = !warnings.length;
  count.textContent = `${found.length} of ${counted(items.length, "item", "items")}${figure()}`;
  showChips();
  list.replaceChildren();
  showMore();
}

/** @type {() => void} */
function choose() {
  history.replaceState(null, "", `#${new URLSearchParams([...chosen])}`);
  show([]);
}

/** @type {(name: string) => HTMLInputElement} */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {() => void} */
function readAddress() {
  const warnings = [];
  chosen = new Map();
  for (const [name, typed] of new URLSearchParams(location.hash.slice(1))) {
    if (!typed) continue;
    const filter = filters.get(name);
    const known = [...(filter?.values.keys() ?? [])];
    const value = name === "search" || known.includes(typed) ? typed : known.find((it) => it.toLowerCase() === typed.toLowerCase());
    if (value) chosen.set(name, value);
    else if (filter) warnings.push(`This report has no ${filter.label} “${typed}”, so the list is not narrowed to it.`);
    else warnings.push(`The address has the unknown filter “${name}”, which is ignored.`);
  }
  for (const name of new FormData(form).keys()) field(name).value = chosen.get(name) ?? "";
  show(warnings);
}

for (const select of form.querySelectorAll("select")) {
  const values = [...(filters.get(select.name)?.values ?? [])];
  if (select.name === "mark") values.sort(([, first], [, second]) => first.localeCompare(second));
  for (const [value, label] of values) select.append(new Option(label, value));
}
count.tabIndex = -1;
form.addEventListener("submit", (event) => event.preventDefault());
for (const type of ["input", "change"]) {
  form.addEventListener(type, ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    // Leaving a field must not redraw the list under the pointer.
    if (value === (chosen.get(name) ?? "")) return;
    if (value) chosen.set(name, value);
    else chosen.delete(name);
    choose();
  });
}
more.addEventListener("click", () => {
  const shown = list.children.length;
  showMore();
  list.children[shown]?.querySelector("a")?.focus();
});
// To follow the skip link would replace the filters in the address.
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("content")?.focus();
});
addEventListener("hashchange", readAddress);
readAddress();
