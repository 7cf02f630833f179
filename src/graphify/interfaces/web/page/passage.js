// Finding a passage among a note's blocks, and marking it. Lines move when a note is edited, so its words count first.

import { element } from "./dom.js";

// A quote is plain text, so only words are compared. In a script without spaces, each character is one.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;
const CLOSING = /^[.!?:)"”。！？]*/;
const OPENING = 6; // words, which are enough to know a passage by
const RUN = 3; // words in a row, for a part of the quote to be marked
const MOST_SKIPPED = 80; // words of the note between two such parts
const ALIKE = 0.6; // the share of its first words that an edited passage still has

const wordsOf = (text) => text.match(WORD) ?? [];
const saysAt = (said, at, words) => words.every((word, step) => said[at + step]?.word === word);

export const blocksIn = (holder) => [...holder.querySelectorAll("[data-line]")];

export function nearest(blocks, line) {
  const distance = ({ dataset }) => Math.max(dataset.line - line, line - dataset.end, 0);
  return blocks.reduce((best, block) => (distance(block) < distance(best) ? block : best), blocks[0]);
}

/** Each word of a block, with the text node and the offset where it stands. */
function wordsIn(block) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const said = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { 0: word, index: offset } of node.data.matchAll(WORD)) said.push({ word, block, node, offset });
  }
  return said;
}

/** The block in which the quote starts, or else one that says nearly the same. Of several, the nearest to `line`. */
export function blockSaying(blocks, quote, line) {
  const words = wordsOf(quote);
  if (!words.length) return undefined;
  const [opening, beginning] = [words.slice(0, OPENING), words.slice(0, 2 * OPENING)];
  const said = blocks.flatMap(wordsIn);
  const starting = said.filter((_, at) => saysAt(said, at, opening)).map(({ block }) => block);
  function isAlike(block) {
    const own = new Set(wordsIn(block).map(({ word }) => word));
    return beginning.filter((word) => own.has(word)).length >= beginning.length * ALIKE;
  }
  return nearest(starting.length ? starting : blocks.filter(isAlike), line);
}

/** The runs of `said` that the quote repeats, the first of them in `block`. Each has words that the other lacks. */
function runsOf(words, said, block) {
  const runs = [];
  const first = said.findIndex((one, at) => one.block === block && saysAt(said, at, words.slice(0, OPENING)));
  let from = Math.max(first, 0);
  for (let next = 0; next <= Math.max(words.length - RUN, 0);) {
    const reach = said.slice(from, runs.length ? from + MOST_SKIPPED : said.findLastIndex((one) => one.block === block) + 1);
    const skipped = reach.findIndex((_, at) => saysAt(said, from + at, words.slice(next, next + RUN)));
    if (skipped < 0) {
      next++;
      continue;
    }
    const start = from + skipped;
    for (from = start; next < words.length && said[from]?.word === words[next]; next++) from++;
    runs.push(said.slice(start, from));
  }
  return runs;
}

/** The text nodes from one to another, also those that have no word. */
function textBetween(first, last) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const nodes = [walker.currentNode = first];
  while (walker.currentNode !== last) nodes.push(walker.nextNode());
  return nodes;
}

function markRun(run) {
  const [first, last] = [run[0], run.at(-1)];
  const end = last.offset + last.word.length;
  for (const node of textBetween(first.node, last.node)) {
    const range = new Range();
    range.selectNodeContents(node);
    if (node === first.node) range.setStart(node, first.offset);
    if (node === last.node) range.setEnd(node, end + node.data.slice(end).match(CLOSING)[0].length);
    range.surroundContents(element("mark.quoted"));
  }
}

/** Mark a block, and the words of the quote from there on. Return what to bring into view. */
export function markPassage(blocks, block, quote) {
  const words = wordsOf(quote);
  const runs = words.length ? runsOf(words, blocks.slice(blocks.indexOf(block)).flatMap(wordsIn), block) : [];
  block.classList.add("passage");
  runs.reverse().forEach(markRun); // from the end, since marking splits a text node
  return block.querySelector("mark.quoted") ?? block;
}
