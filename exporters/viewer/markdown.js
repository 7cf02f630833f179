// Enough of Obsidian's Markdown for a note's opening. HTML, images and outside links stay inert text.

const MAX_NESTING = 8;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^(#{1,6})\s+(.*)/;
const RULE = /^\s*([-*_])(?:\s*\1){2,}\s*$/;
const QUOTE = /^\s*> ?/;
const ITEM = /^(\s*)([-*+]|\d+[.)])(?:\s+|$)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const INLINE = new RegExp([
  /\\(?<escaped>[!-\/:-@\[-`\{-~])/,
  /(?<ticks>`+)(?<code>.+?)\k<ticks>/,
  /!?\[\[(?<wiki>[^\[\]\n]+)\]\]/,
  /(?<image>!?)\[(?<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?<address>(?:[^()\n]|\([^()\n]*\))*)\)/,
  /(?<url>https?:\/\/[^\s<>*]+)/,
  /(?<!\S)#(?<tag>[\p{L}\p{N}_\/-]+)/,
  /(?<mark>\*{1,3}|~~|==)(?![\s*])(?<marked>.+?)(?<!\s)\k<mark>(?!\*)/,
  /(?<![\p{L}\p{N}])(?<low>_{1,3})(?![\s_])(?<lowered>.+?)(?<!\s)\k<low>(?![\p{L}\p{N}])/,
  / \^[\w-]+$/, // a block's id, which a reader does not see
].map((part) => part.source).join("|"), "gmu");
const MARKS = { "*": ["em"], "**": ["strong"], "***": ["strong", "em"], "~~": ["del"], "==": ["mark"] };

function noteLink(target, ...children) {
  if (!target) return element("span.inert", ...children);
  return Object.assign(element("a.link", ...children), {
    href: `#${new URLSearchParams({ note: target.path })}`,
    onclick(event) {
      if (event.ctrlKey || event.metaKey) return; // a new tab
      event.preventDefault();
      choose(target);
    },
  });
}

function wikiLink(inside, note) {
  const [target, shown] = inside.split(/\\?\|/);
  const isSize = /^\d+(x\d+)?$/.test(shown) && /\.\w+(#|$)/.test(target);
  return noteLink(linkTarget(note, target), (!isSize && shown) || target.replace(/^#/, "").replaceAll("#", " › "));
}

function markdownLink({ image, words, address }, note) {
  const outside = /^\s*<?([a-z][\w+.-]*:|\/\/)/i.test(address);
  const label = image ? [`[image${words && `: ${words}`}]`] : inline(words || address, note);
  if (outside) return Object.assign(noteLink(null, ...label), { title: address });
  let target = address.replace(/\s+".*"$/, "").replace(/^<|>$/g, "");
  try {
    target = decodeURIComponent(target);
  } catch {
    // a bare % is part of the name
  }
  return noteLink(linkTarget(note, target), ...label);
}

function inline(text, note) {
  const parts = [];
  let at = 0;
  for (const match of text.matchAll(INLINE)) {
    const { escaped, code, wiki, address, url, tag, mark, marked, low, lowered } = match.groups;
    parts.push(text.slice(at, match.index));
    at = match.index + match[0].length;
    if (escaped) parts.push(escaped);
    else if (code) parts.push(element("code", code));
    else if (wiki) parts.push(wikiLink(wiki, note));
    else if (address !== undefined) parts.push(markdownLink(match.groups, note));
    else if (url) parts.push(noteLink(null, url));
    else if (tag) parts.push(tagNode(tag) ? noteLink(tagNode(tag), match[0]) : match[0]);
    else if (mark || low) {
      const tags = MARKS[mark ?? "*".repeat(low.length)];
      parts.push(...tags.reduce((inner, name) => [element(name, ...inner)], inline(marked ?? lowered, note)));
    }
  }
  return [...parts, text.slice(at)];
}

const tagNode = (tag) => nodeAt.get(`tag:${tag.toLowerCase()}`);
const indentOf = (line) => line.match(/^ */)[0].length;
const startsTable = (lines) => lines[0].includes("|") && TABLE_RULE.test(lines[1] ?? "");
const startsBlock = (lines) => [FENCE, HEADING, RULE, QUOTE, ITEM].some((start) => start.test(lines[0])) || startsTable(lines);

function takeWhile(lines, belongs) {
  const taken = [];
  while (lines.length && belongs(lines[0])) taken.push(lines.shift());
  return taken;
}

// Each of these takes its block off the front of `lines`.

function codeBlock(lines) {
  const [, fence] = lines.shift().match(FENCE);
  const code = takeWhile(lines, (line) => !line.trim().startsWith(fence));
  lines.shift();
  return element("pre", code.join("\n"));
}

function quoteBlock(lines, note, depth) {
  const inner = takeWhile(lines, (line) => QUOTE.test(line)).map((line) => line.replace(QUOTE, ""));
  const [, kind, title] = inner[0].match(/^\s*\[!([^\]]+)\][+-]?\s*(.*)/) ?? [];
  if (!kind) return element("blockquote", ...blocks(inner, note, depth + 1));
  const heading = element("p", element("strong", ...inline(title || kind[0].toUpperCase() + kind.slice(1), note)));
  return element("blockquote.callout", heading, ...blocks(inner.slice(1), note, depth + 1));
}

function listBlock(lines, note, depth) {
  const [, { length: indent }, marker] = lines[0].match(ITEM);
  const isNumbered = (mark) => /\d/.test(mark);
  const list = isNumbered(marker) ? Object.assign(element("ol"), { start: parseInt(marker, 10) }) : element("ul");
  while (ITEM.test(lines[0] ?? "") && isNumbered(lines[0].match(ITEM)[2]) === isNumbered(marker)) {
    const first = lines.shift().replace(ITEM, "").replace(/^\[(.)\] /, (_, done) => (done === " " ? "☐ " : "☑ "));
    const rest = takeWhile(lines, (line) => !line.trim() || indentOf(line) > indent + 1);
    list.append(element("li", ...blocks([first, ...rest], note, depth + 1)));
  }
  return list;
}

function tableBlock(lines, note) {
  const [head, , ...body] = takeWhile(lines, (line) => line.includes("|"));
  const cells = (line) => line.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/);
  const tableRow = (line, tag) => element("tr", ...cells(line).map((cell) => element(tag, ...inline(cell.trim(), note))));
  return element("table", tableRow(head, "th"), ...body.map((line) => tableRow(line, "td")));
}

function block(lines, note, depth) {
  const [, level, title] = lines[0].match(HEADING) ?? [];
  if (level || RULE.test(lines[0])) {
    lines.shift();
    return level ? element(`h${Math.min(6, level.length + 3)}`, ...inline(title, note)) : element("hr"); // below the panel's own
  }
  if (FENCE.test(lines[0])) return codeBlock(lines);
  if (depth < MAX_NESTING && QUOTE.test(lines[0])) return quoteBlock(lines, note, depth);
  if (depth < MAX_NESTING && ITEM.test(lines[0])) return listBlock(lines, note, depth);
  if (startsTable(lines)) return tableBlock(lines, note);
  const paragraph = [lines.shift(), ...takeWhile(lines, (line) => line.trim() && !startsBlock(lines))];
  return element("p", ...inline(paragraph.join("\n"), note));
}

function blocks(lines, note, depth) {
  const made = [];
  while (lines.length) {
    if (lines[0].trim()) made.push(block(lines, note, depth));
    else lines.shift();
  }
  return made;
}

function renderExcerpt(note) {
  const lines = note.excerpt.replaceAll("\t", "    ").split(/\r\n?|\n/);
  if (lines[0].match(HEADING)?.[2].trim().toLowerCase() === note.label.toLowerCase()) lines.shift(); // the panel has the title
  const made = blocks(lines, note, 0);
  return made.length > 0 && element("div.excerpt", ...made);
}
