// Building the page. Text from notes gets there only as text nodes, never as HTML.

const TOAST = 6000; // milliseconds

export const byId = (id) => document.getElementById(id);
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
export const announce = (text) => { byId("spoken").textContent = text; };
export const titleOf = (node) => node.replace(/^tag:/, "#").replace(/^(unresolved|concept):|^[^#].*\/|\.md$/g, "");

/** `element("p.faint", "text", child)`. Children that are missing or false are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (classes, onclick, ...children) => Object.assign(element(`button.${classes}`, ...children), { onclick });

/** By its key a control keeps the focus when its list is drawn again. */
export function keyed(key, control) {
  control.dataset.key = key;
  return control;
}

export function fill(holder, children) {
  const { key } = holder.contains(document.activeElement) ? document.activeElement.dataset : {};
  holder.replaceChildren(...children.filter(Boolean));
  if (key) holder.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Every word as it was written, with code set as code. */
export const verbatim = (text, plain = String) => text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? element("code", part) : plain(part)));

/** For a glance: links and bold become their words. */
export const prose = (text) => verbatim(text, (part) => part
  .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|!?\[([^[\]]*)\]\([^()\s]*\)|\B\*\*([^*\n]+)\*\*/g, "$1$2$3")
  .replace(/^#{1,6} /gm, ""));

export const empty = (text) => element("p.empty", ...prose(text));

export function ago(time) {
  const minutes = (Date.now() - new Date(time)) / 60_000;
  const [size, unit] = minutes < 60 ? [1, "minute"] : minutes < 2880 ? [60, "hour"] : [1440, "day"];
  return minutes < 1 ? "just now" : `${counted(Math.floor(minutes / size), unit)} ago`;
}

let toastTimer = 0;
export function toast(text) {
  byId("toast").replaceChildren(...verbatim(text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST);
}
