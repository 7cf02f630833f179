// Search over titles, file names, aliases, tags and the paths of code. It matches parts of words, so it needs no spaces between them.

const searchBox = byId("search");
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
  .replaceAll("ı", "i").replaceAll("ß", "ss").replaceAll("ς", "σ");

function termsOf(node) {
  if (node.terms) return node.terms;
  const others = [...node.aliases, ...node.tags.map((tag) => `#${tag}`)];
  if (node.kind === "file" || node.kind === "symbol") others.push((node.kind === "file" ? node : fileOf(node)).path);
  if (node.kind === "note") others.push(...[fileName(node)].filter((name) => !node.label.includes(name)));
  else others.push(...propertiesOf(node).filter(([name]) => name === "title").map(([, title]) => title));
  others.push(...node.linkedAs.map((name) => `[[${name}]]`));
  const title = fold(node.label);
  return node.terms = { title, others, all: others.length ? `${title}\n${fold(others.join("\n"))}` : title };
}

/** Every word must match. The title counts for more than an alias or a tag, and a main note comes first. */
function search(query) {
  const wanted = fold(query).trim();
  const words = wanted.split(/\s+/);
  const [exact, starting, inTitle, elsewhere] = [[], [], [], []];
  for (const node of largestFirst) {
    const { title, all } = termsOf(node);
    if (!words.every((word) => all.includes(word))) continue;
    if (title === wanted || (node.linkedAs.length && title === `#${wanted}`)) exact.push(node);
    else if (title.startsWith(wanted)) starting.push(node);
    else if (words.every((word) => title.includes(word))) inTitle.push(node);
    else elsewhere.push(node);
  }
  return exact.concat(starting, inTitle, elsewhere);
}

/** What made a node match, where its title did not. */
function whyFound(node, query) {
  const { title, others } = termsOf(node);
  const words = fold(query).trim().split(/\s+/).filter((word) => !title.includes(word));
  return others.filter((other) => words.some((word) => fold(other).includes(word))).join(" · ");
}
