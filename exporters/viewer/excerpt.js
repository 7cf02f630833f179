// A note's opening, which notes/opening.py has rendered, and the links in it.

function noteLink(target, ...children) {
  if (!target) return element("span.inert", ...children);
  return Object.assign(element("a.link", ...children), {
    href: `#${new URLSearchParams({ note: target.path })}`,
    title: whereIs(target),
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
  return noteLink(linkTarget(note, target.trim()), (!isSize && shown) || target.replace(/^#/, "").replaceAll("#", " › "));
}

const tagNode = (tag) => nodeAt.get(`tag:${asListed(tag).toLowerCase()}`);

function renderExcerpt(note) {
  const excerpt = Object.assign(element("div.excerpt"), { innerHTML: note.excerpt });
  const heading = excerpt.querySelector(":scope > :is(h4, h5, h6):first-child");
  const titles = [note.label, note.label.replace(LAST_BRACKETS, "")].map((title) => title.toLowerCase());
  if (titles.includes(heading?.textContent.trim().toLowerCase())) heading.remove(); // the panel has the title
  for (const image of excerpt.querySelectorAll(".image")) image.textContent = `[image${image.textContent && `: ${image.textContent}`}]`;
  for (const outside of excerpt.querySelectorAll("[title]")) outside.className = "inert";
  for (const link of excerpt.querySelectorAll("[data-to], .tag")) {
    const target = link.matches(".tag") ? tagNode(link.textContent.slice(1)) : linkTarget(note, link.dataset.to);
    link.replaceWith(noteLink(target, ...link.childNodes));
  }
  return excerpt.hasChildNodes() && excerpt;
}
