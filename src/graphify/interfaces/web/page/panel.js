// What the panels have in common.

import { isPassing } from "./api.js";
import { byId, empty, fill, toast } from "./dom.js";
import { state, watch } from "./state.js";

const shown = {};
let passing = null; // the start of a toast that holds only while the server is away

export function toastFailure(error) {
  toast(error.message);
  passing = isPassing(error) ? byId("toast").firstChild : null;
}

watch(["isOnline"], () => state.isOnline && passing?.isConnected && toast(""));

/** Drawing what has not changed would drop the text that the user has selected. */
export function update(name, value, rows, nothing, count = 0) {
  if (shown[name] === (shown[name] = JSON.stringify(value))) return;
  const made = rows();
  fill(byId(name), made.length ? made : [empty(nothing)]);
  byId(`${name}-title`)?.setAttribute("data-count", count || "");
}
