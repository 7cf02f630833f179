// The vault's images in the open note. Each takes the place of its name, which stays if it cannot be shown.

import { api } from "./api.js";
import { element } from "./dom.js";

const loaded = new Map(); // by path, so that an edit of the note moves nothing

export const forgetImages = () => loaded.clear();

async function load(path) {
  const image = element("img");
  image.src = (await api(`image?${new URLSearchParams({ path })}`)).url;
  await image.decode();
  return image;
}

function show(name) {
  const image = loaded.get(name.dataset.image);
  if (!image) return;
  const width = Number(name.dataset.width) || image.naturalWidth;
  const height = Math.round(width * image.naturalHeight / image.naturalWidth); // so it has its room at once
  // The name stays, unseen, since a place in the note is known by its words.
  name.after(Object.assign(image.cloneNode(), { alt: name.textContent }, width && { width, height }));
  name.hidden = true;
}

/** Show the images one by one. `place` scrolls to where the reader belongs, and is repeated until they scroll away. */
export async function showImages(scroller, place) {
  const names = () => scroller.querySelectorAll("[data-image]:not([hidden])");
  names().forEach(show);
  place();
  let placedAt = scroller.scrollTop;
  for (const name of names()) {
    const path = name.dataset.image;
    const image = loaded.get(path) ?? await load(path).catch(() => null);
    if (!name.isConnected) return; // another note, or a later text, has been drawn
    if (!image) continue;
    loaded.set(path, image);
    const hasStayed = scroller.scrollTop === placedAt;
    show(name);
    if (hasStayed) place();
    placedAt = hasStayed ? scroller.scrollTop : null;
  }
}
