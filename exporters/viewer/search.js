// Search over titles, file names, aliases, tags and the paths of code. It matches parts of words, so it needs no spaces between them.

const ACCENTS = new RegExp(data.folding.accents, "g");
const NOT_PLAIN = new RegExp(`[${Object.keys(data.folding.letters).join("")}]`, "g");
const UNSPACED = data.folding.unspaced;
const QUERY_WORD = new RegExp(`#?[${UNSPACED}]+|[^\\s${UNSPACED}]+`, "g");
const NEEDLESS_SPACE = new RegExp(`([${UNSPACED}]) (?=[${UNSPACED}])`, "g");

const searchBox = byId("search");

/** As `fold` in support/words.py, with its tables. Going by way of upper case makes `ss` of `ß`. */
function fold(text) {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  const caseless = text.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ");
  return caseless.replace(ACCENTS, "").replace(NOT_PLAIN, (letter) => data.folding.letters[letter]).normalize();
}

/** Folded, without apostrophes of any shape, and with a space for other punctuation than a tag's `#`. */
const spaced = (text) => fold(text).replace(/['‘’ʼʻ`′]/g, "").replace(/(?:(?!#)[\p{P}\s])+/gu, " ").trim();
const searchKey = (text) => spaced(text).replace(NEEDLESS_SPACE, "$1");
const wordsOf = (query) => spaced(query).match(QUERY_WORD) ?? [];

function titleProperty(node) {
  if (!/"title":/i.test(node.properties ?? "")) return []; // parsing them all would take too long
  const values = propertiesOf(node).filter(([name]) => name.toLowerCase() === "title").flatMap(([, value]) => value);
  return values.filter((value) => typeof value === "string" || typeof value === "number").map(String);
}

/** `title` is the key of a node's label, `others` are what else finds it, and `keys` are theirs. */
function termsOf(node) {
  if (node.terms) return node.terms;
  const names = [...titleProperty(node), ...node.aliases];
  if (node.kind === "note") names.push(fileName(node));
  if (node.kind === "file" || node.kind === "symbol") names.push((node.kind === "file" ? node : fileOf(node)).path);
  const others = [...new Set(names)].filter((name) => name !== node.label);
  const nameCount = others.length;
  others.push(...node.tags.map((tag) => `#${tag}`), ...node.linkedAs.map((name) => `[[${name}]]`));
  const title = searchKey(node.label);
  const keys = others.map(searchKey);
  node.terms = { title, others, keys, names: keys.slice(0, nameCount), all: [title, ...keys].join("\n") };
  return node.terms;
}

/** Every word must match. A whole name comes first, then a part of the title, and among equals a main note. */
function search(query) {
  const [wanted, words, typed] = [searchKey(query), wordsOf(query), fold(query).trim()];
  if (!words.length) return largestFirst.filter((node) => node.label.includes(typed)); // it is all punctuation
  const [asTyped, exact, named, starting, inTitle, elsewhere] = [[], [], [], [], [], []];
  for (const node of largestFirst) {
    const { title, names, all } = termsOf(node);
    if (!words.every((word) => all.includes(word))) continue;
    if (title === wanted) (fold(node.label) === typed ? asTyped : exact).push(node);
    else if (node.linkedAs.length && title === `#${wanted}`) asTyped.push(node);
    else if (names.includes(wanted)) named.push(node);
    else if (title.startsWith(wanted)) starting.push(node);
    else if (words.every((word) => title.includes(word))) inTitle.push(node);
    else elsewhere.push(node);
  }
  return asTyped.concat(exact, named, starting, inTitle, elsewhere);
}

/** What made a node match, where its title did not. */
function whyFound(node, query) {
  const { title, others, keys } = termsOf(node);
  const words = wordsOf(query).filter((word) => !title.includes(word));
  return others.filter((_, at) => words.some((word) => keys[at].includes(word))).join(" · ");
}
