// The viewer, in a frame. It keeps its selection in its URL, which is how a note is shown in it.

import { request } from "./api.js";
import { button, byId, element, empty, keyed } from "./dom.js";

let frame = null;
let early = ""; // what was selected before there was a frame
let drawn = null;
let drawing = false;

const loaded = (thing) => new Promise((done) => { thing.onload = thing.onerror = done; });
const selection = () => (frame ? frame.contentWindow.location.hash : early);

function show(inFrame, hash) {
  const inside = inFrame.contentWindow;
  inside.history.replaceState(null, "", hash || "#");
  inside.dispatchEvent(new inside.PopStateEvent("popstate"));
}

/** A button that selects a note. */
export function toGraph(classes, note, ...children) {
  const hash = `#${new URLSearchParams({ note })}`;
  const made = button(classes, () => {
    if (frame) show(frame, hash);
    else early = hash;
    for (const other of document.querySelectorAll("[aria-current]")) other.removeAttribute("aria-current");
    made.setAttribute("aria-current", "true");
    byId("graph").scrollIntoView({ block: "nearest" });
  }, ...children);
  return keyed(`${classes} ${hash}`, made);
}

/** The old graph stays in use until the new one is ready. */
async function draw() {
  const response = await request("graph");
  if (response.status === 204) return leave("No notes yet. Write one, or run `graphify remember`, and the graph appears.");
  const next = Object.assign(element("iframe.next"), { title: "Graph", src: URL.createObjectURL(await response.blob()) });
  byId("graph").append(next);
  await loaded(next);
  const style = Object.assign(element("link"), { rel: "stylesheet", href: `${location.origin}/frame.css` });
  next.contentDocument.head.append(style);
  await loaded(style);
  next.contentWindow.dispatchEvent(new Event("resize"));
  show(next, selection());
  const hadFocus = document.activeElement === frame;
  leave("");
  frame = next;
  next.classList.remove("next");
  if (hadFocus) next.focus();
}

function leave(message) {
  if (frame) URL.revokeObjectURL(frame.src);
  early = selection();
  frame?.remove();
  frame = null;
  byId("no-graph").replaceChildren(...empty(message).childNodes);
}

/** Edits that come while one graph is being drawn are all in the next. */
export async function followGraph(revision) {
  if (drawing || revision === drawn) return;
  drawing = true;
  try {
    await draw();
    drawn = revision;
  } catch (error) {
    if (error.status === 400) { // it will fail again, until a note changes
      leave(error.message);
      drawn = revision;
    }
  } finally {
    drawing = false;
  }
}
