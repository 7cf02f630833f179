// From the state to the page.

let spotlight = null; // what stands out on the map: `nodes` (most important first), `links`, and the `ends` to ring

function spotlightFor({ note, to, depth }, found) {
  if (found?.length) return { nodes: found, links: [], ends: [] };
  if (!note) return null;
  if (to) {
    const route = pathBetween(note, to);
    return { nodes: route?.nodes ?? [note, to], links: route?.links ?? [], ends: [...new Set([note, to])], route };
  }
  const { rings, via } = neighbourhood(note, depth);
  const lit = new Set([...via.values()].slice(1));
  eachNeighbour(note, (other, link) => other.shown && lit.add(link));
  return { nodes: rings.flat(), links: [...lit], ends: [note], rings, via };
}

function refresh() {
  const found = searchBox.value.trim() ? search(searchBox.value) : null;
  spotlight = spotlightFor(state, found);
  showPanel(found);
  document.title = [state.note?.label ?? state.community?.name, data.vault].filter(Boolean).join(" · ");
  redraw();
}

function followUrl(instant) {
  const before = String(filterPairs());
  readUrl();
  searchBox.value = "";
  if (instant || String(filterPairs()) !== before) applyFilters();
  refresh();
  frameSelection(instant);
}

searchBox.oninput = refresh;
addEventListener("popstate", () => followUrl(false));
frameAll(true); // first, or vis-network would be given the nodes around its starting view
followUrl(true);
setTimeout(() => nodes.forEach(termsOf), 100); // so that the first key typed need not wait for it
