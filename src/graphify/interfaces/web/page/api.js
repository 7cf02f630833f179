// Calls to the server. The token comes in the link's fragment, which is never sent, and stays with this tab.

const KEY = "graphify-token";

export const hasToken = () => sessionStorage.getItem(KEY) !== null;
export const setToken = (token) => sessionStorage.setItem(KEY, token.trim());

/** Whether the link had one. `followHistory` then takes it out of the address. */
export function takeTokenFromLink() {
  const [, token] = location.hash.match(/^#token=([!-~]+)$/) ?? [];
  if (token) setToken(token);
  return Boolean(token);
}

/** A failure has a message for the user, and a `status` unless the server is gone. */
export async function request(path, method = "GET", body = undefined) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(KEY)}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Is `graphify serve` running?");
  });
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json()).detail), { status: response.status });
}

export const api = async (...call) => (await request(...call)).json();
