// Finding a passage among a note's blocks, and marking it. Lines move when a note is edited, so its words count first.

import { element } from "./dom.js";

const LETTER = /[\p{L}\p{N}]/u;
const OPENING = 40; // letters, which are enough to know a passage by
const MOST_BLOCKS = 12; // that one passage runs over
const ALIKE = 0.6; // the share of its words that an edited passage still has

/** A quote is plain text, so only letters and digits are compared. */
const lettersOf = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const sentencesOf = (quote) => quote.split(/(?<=[.!?:])\s+|(?<=[。！？…])/).filter(lettersOf);

export const blocksIn = (holder) => [...holder.querySelectorAll("[data-line]")];

export function nearest(blocks, line) {
  const distance = ({ dataset }) => Math.max(dataset.line - line, line - dataset.end, 0);
  return blocks.reduce((best, block) => (distance(block) < distance(best) ? block : best), blocks[0]);
}

/** The block in which the quote starts, or one that says nearly the same. Of several, the nearest to `line`. */
export function blockSaying(blocks, quote, line) {
  const [first = ""] = sentencesOf(quote);
  const opening = lettersOf(first).slice(0, OPENING);
  if (!opening) return undefined;
  const words = wordsOf(first);
  function saysIt(block) {
    const letters = lettersOf(block.textContent);
    const runsOn = letters && opening.startsWith(letters) && Number(block.dataset.line) === line; // as a heading does
    return runsOn || letters.includes(opening);
  }
  function isAlike(block) {
    const said = new Set(wordsOf(block.textContent));
    return words.filter((word) => said.has(word)).length >= words.length * ALIKE;
  }
  return nearest(blocks.filter(saysIt), line) ?? nearest(blocks.filter(isAlike), line);
}

/** The letters of some blocks, and for each the text node and the offset where it stands. */
function spell(blocks) {
  const places = [];
  let letters = "";
  for (const block of blocks) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      let offset = 0;
      for (const character of walker.currentNode.data) {
        if (LETTER.test(character)) {
          letters += character;
          for (let unit = 0; unit < character.length; unit++) places.push({ node: walker.currentNode, offset: offset + unit, block });
        }
        offset += character.length;
      }
    }
  }
  return { letters, places };
}

/** The stretches of letters that the quote's sentences take up. A quote may leave some out. */
function stretchesOf(quote, letters, firstBlockEnd) {
  const stretches = [];
  for (const sentence of sentencesOf(quote).map(lettersOf)) {
    const last = stretches.at(-1);
    const start = letters.indexOf(sentence, last?.end ?? 0);
    if (start < 0 || (!last && start >= firstBlockEnd)) continue;
    if (start === last?.end) last.end += sentence.length;
    else stretches.push({ start, end: start + sentence.length });
  }
  return stretches;
}

/** The text nodes from one to another, also those that have no letter. */
function textBetween(first, last) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const nodes = [walker.currentNode = first];
  while (walker.currentNode !== last) nodes.push(walker.nextNode());
  return nodes;
}

function markPlaces(places) {
  const [first, last] = [places[0], places.at(-1)];
  for (const node of textBetween(first.node, last.node)) {
    const range = new Range();
    range.selectNodeContents(node);
    if (node === first.node) range.setStart(node, first.offset);
    if (node === last.node) range.setEnd(node, last.offset + 1);
    range.surroundContents(element("mark.quoted"));
  }
}

/** Mark a block, and the words of the quote from there on. Return what to bring into view. */
export function markPassage(blocks, block, quote) {
  const at = blocks.indexOf(block);
  const { letters, places } = spell(quote ? blocks.slice(at, at + MOST_BLOCKS) : []);
  const stretches = stretchesOf(quote, letters, lettersOf(block.textContent).length);
  const marked = stretches.map(({ start, end }) => places.slice(start, end));
  for (const holder of new Set([block, ...marked.flat().map((place) => place.block)])) holder.classList.add("passage");
  marked.reverse().forEach(markPlaces); // from the end, since marking splits a text node
  return block.querySelector("mark.quoted") ?? block;
}
