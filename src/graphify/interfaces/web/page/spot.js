// Where someone is in a note: the block at the top, and what they have folded or unfolded. It outlasts edits above it.

import { blocksIn, nearest } from "./passage.js";

const openingOf = (block) => block.textContent.slice(0, 80);
const foldsIn = (scroller) => [...scroller.querySelectorAll("details")];
const topOf = (block, scroller) => block.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

export function spotIn(scroller) {
  const edge = scroller.getBoundingClientRect().top;
  const block = blocksIn(scroller).find((one) => one.checkVisibility() && one.getBoundingClientRect().bottom > edge);
  return {
    scrolled: scroller.scrollTop,
    block: block && { line: Number(block.dataset.line), opening: openingOf(block), top: topOf(block, scroller) },
    folds: foldsIn(scroller).map((fold) => [openingOf(fold.firstChild), fold.open]),
  };
}

export function returnTo({ scrolled, block, folds }, scroller) {
  const wasOpen = new Map(folds);
  for (const fold of foldsIn(scroller)) fold.open = wasOpen.get(openingOf(fold.firstChild)) ?? fold.open;
  scroller.scrollTop = scrolled;
  const same = scrolled > 0 && block && nearest(blocksIn(scroller).filter((one) => openingOf(one) === block.opening), block.line);
  if (same) scroller.scrollTop += topOf(same, scroller) - block.top;
}

/** Unfold what hides the target, and scroll until it stands this share of the height from the top. */
export function bringIntoView(target, scroller, share) {
  for (const fold of foldsIn(scroller)) fold.open ||= fold.contains(target);
  const isOnFirstScreen = topOf(target, scroller) + scroller.scrollTop + target.offsetHeight < scroller.clientHeight * 0.7;
  scroller.scrollTop = isOnFirstScreen ? 0 : scroller.scrollTop + topOf(target, scroller) - scroller.clientHeight * share;
}
