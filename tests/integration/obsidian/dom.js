// The helpers that Obsidian adds to the DOM, as `obsidian.d.ts` describes them. Only those that the plugin uses.

export function createEl(tag, info = {}) {
  const { cls = [], text, attr = {} } = typeof info === "string" ? { cls: info } : info;
  const element = document.createElement(tag);
  element.classList.add(...[cls].flat());
  if (text !== undefined) element.textContent = text;
  for (const [name, value] of Object.entries(attr)) element.setAttribute(name, value);
  return element;
}

Object.assign(Node.prototype, {
  createEl(tag, info) { return this.appendChild(createEl(tag, info)); },
  createDiv(info) { return this.createEl("div", info); },
  createSpan(info) { return this.createEl("span", info); },
  empty() { this.replaceChildren(); },
  appendText(text) { this.append(text); },
});

Object.assign(HTMLElement.prototype, {
  addClass(name) { this.classList.add(name); },
  setText(text) { this.textContent = text; },
  isShown() { return this.offsetParent !== null; },
});

Object.assign(window, {
  createDiv: (info) => createEl("div", info),
  createFragment(fill) {
    const fragment = document.createDocumentFragment();
    fill(fragment);
    return fragment;
  },
  sleep: (milliseconds) => new Promise((resolve) => window.setTimeout(resolve, milliseconds)),
});
