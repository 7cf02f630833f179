// The ways on from a note: the notes that link to it, and related ones.

import { api } from "./api.js";
import { button, byId, element, fill, keyed, titleOf } from "./dom.js";
import { toNote } from "./links.js";
import { keep, kept, state } from "./state.js";

const FEW = 8; // backlinks, before "Show more"

export const relatedNotes = async (path) => (await api(`related?${new URLSearchParams({ path, k: 5 })}`)).hits;

const row = (note, text) => toNote("row", note, element("span.title", note.title), text && element("span.said", text));

function show(id, title, count, rows) {
  const heading = element("h2", title);
  heading.dataset.count = count.toLocaleString("en");
  const words = rows.filter(Boolean).map((one) => one.textContent).join("");
  if (byId(id).textContent !== title + words) fill(byId(id), count ? [heading, ...rows] : []);
}

export function showBacklinks(reading) {
  const { backlinks, backlink_count: count } = reading;
  const key = `all backlinks ${state.visit}`;
  const listed = kept(key) ? backlinks : backlinks.slice(0, FEW);
  function showMore() {
    keep(key, true);
    showBacklinks(reading);
    byId("backlinks").querySelectorAll(".row")[FEW].focus();
  }
  const more = listed.length < backlinks.length && keyed("more", button("link", showMore, "Show more"));
  show("backlinks", "Linked from", count, [...listed.map((link) => row(link, link.quote)), more]);
}

export function showRelated(hits) {
  const titles = [titleOf(state.note), ...hits.map((hit) => hit.title)];
  const hasNamesake = ({ title }) => titles.indexOf(title) !== titles.lastIndexOf(title);
  const toldApart = (hit) => (hasNamesake(hit) ? { ...hit, title: `${hit.title} (${hit.path})` } : hit);
  show("related", "Related", hits.length, hits.map((hit) => row(toldApart(hit), hit.reason)));
}

export function clearOnward() {
  for (const id of ["backlinks", "related"]) byId(id).replaceChildren();
}
