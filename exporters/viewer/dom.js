// Building the page. Text from notes gets there as text nodes and on the canvas. Only excerpts are HTML, escaped by the build.

const FIRST_PAGE = 20;
const NEXT_PAGE = 250;

const byId = (id) => document.getElementById(id);
const number = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;
const announce = (text) => { byId("spoken").textContent = text; };

/** `element("p.faint", "text", child)`. Children that are missing or false are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  made.append(...children.filter(Boolean));
  return made;
}

const button = (classes, onclick, ...children) => Object.assign(element(`button.${classes}`, ...children), { onclick });

function dot(color, { hollow, pale } = {}) {
  const made = element(hollow ? "span.dot.hollow" : pale ? "span.dot.pale" : "span.dot");
  made.style.setProperty("--color", color);
  return made;
}

/** Thousands of rows would stall the page, so they come a page at a time, to the very last. */
function paged(items, toRow, first = FIRST_PAGE) {
  let shown = 0;
  const more = button("link.more", () => {
    const [row] = grow(NEXT_PAGE);
    (row.querySelector("input") ?? row).focus();
  });
  const list = element("div.paged", more);
  function grow(count) {
    const rows = items.slice(shown, shown += count).map((item) => toRow(item));
    more.before(...rows);
    if (shown < items.length) more.textContent = `Show more (${number(items.length - shown)} left)`;
    else more.remove();
    return rows;
  }
  grow(first);
  return Object.assign(list, { rowCount: () => Math.min(shown, items.length), growTo: (count) => count > shown && grow(count - shown) });
}
