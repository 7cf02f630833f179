// Calls to the server. The token comes in the link's fragment, which is never sent, and stays with this tab.

import { setOnline } from "./state.js";

const KEY = "graphify-token";

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

/** Take a token, or text that has the printed link in it. Return whether it was either. */
export function setToken(text) {
  const [, token] = text.match(/#token=([!#-~]+)/) ?? text.match(/^\s*(?!https?:\/\/)([!-~]+)\s*$/) ?? [];
  if (token) sessionStorage.setItem(KEY, token);
  return Boolean(token);
}

/** Whether the link had one. `followHistory` then takes it out of the address. */
export const takeTokenFromLink = () => location.hash.startsWith("#token=") && setToken(location.hash.slice("#token=".length));

/** The server words a failure for programs too: in lower case, and naming the field that was at fault. */
function forPeople(detail) {
  const text = detail.replace(/^body\.\w+: String/, "The text").replace(/^[a-z]+ (?![^:]*\.\w+: )/, (word) => word[0].toUpperCase() + word.slice(1));
  return text.replace(/(?<![.!?])$/, ".");
}

/** A failure has a message for the user, and a `status` unless the server is gone. */
export async function request(path, method = "GET", body = undefined, signal = undefined) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(KEY)}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body), signal }).catch(unanswered);
  if (response.ok) return response;
  const { detail } = await response.json().catch(unanswered);
  const message = response.status === 401 ? "The server has been started again, and has a new link." : forPeople(detail);
  throw Object.assign(new Error(message), { status: response.status });
}

function unanswered() {
  setOnline(false); // until the page's next look
  throw new Error("The server does not answer. Is `graphify serve` running?");
}

/** Whether only the server's absence was at fault, so that the failure is over once it is back. */
export const isPassing = ({ status }) => status === undefined || status === 401;

export const api = async (...call) => (await request(...call)).json().catch(unanswered);
