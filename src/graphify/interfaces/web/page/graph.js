// The viewer, in a frame. It keeps its selection in its URL, which is how a note is shown in it.

import { api, request } from "./api.js";
import { byId, element, empty, toast } from "./dom.js";
import { state, watch } from "./state.js";

let frame = null;
let early = ""; // the selection, while there is no frame to hold it
let moved = false;
let drawn = null;
let drawing = false;

const selection = () => (frame ? frame.contentWindow.location.hash : early);

function select(hash) {
  early = hash;
  frame?.contentWindow.history.replaceState(null, "", hash);
  frame?.contentWindow.dispatchEvent(new PopStateEvent("popstate"));
}

/** The viewer asks the page that holds it for a note's related notes. */
window.relatedNotes = async (path) => (await api(`related?${new URLSearchParams({ path, k: 5 })}`)).hits;

watch(["graph"], () => select(`#${state.graph}`));

/** The old graph stays in use until the new one is ready. */
async function draw() {
  const response = await request("graph");
  if (response.status === 204) return leave("No notes yet. Write one, or run `graphify remember`, and the graph appears.");
  const style = await (await fetch("frame.css")).text();
  const page = (await response.text()).replace("</head>", `<style>${style}</style></head>`);
  const [address, hash] = [URL.createObjectURL(new Blob([page], { type: "text/html" })), selection()];
  const next = Object.assign(element("iframe.next"), { title: "Graph", src: address + hash });
  byId("graph").append(next);
  await new Promise((loaded) => { next.onload = loaded; });
  URL.revokeObjectURL(address);
  // Someone who is looking around the map keeps their place. A selection is found again, since it may have moved.
  if (moved && frame && !hash.includes("note=")) next.contentWindow.flyTo(frame.contentWindow.currentView(), true);
  for (const gesture of ["wheel", "pointerdown", "keydown"]) next.contentWindow.addEventListener(gesture, () => { moved = true; }, true);
  const hadFocus = document.activeElement === frame;
  leave("");
  frame = next;
  if (early !== hash) select(early || "#");
  next.classList.remove("next");
  if (hadFocus) next.focus();
}

function leave(message) {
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
      (frame ? toast : leave)(error.message);
      drawn = revision;
    }
  } finally {
    drawing = false;
  }
}
