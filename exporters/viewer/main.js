// From the state to the page.

let spotlight = null; // what stands out on the map: `nodes` (most important first), `links`, and the `ends` to ring

function spotlightFor({ note, to, depth }, found) {
  if (found?.length) return { nodes: found, links: [], ends: found.slice(0, 1), found };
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
  const found = state.query.trim() ? search(state.query) : null;
  if (searchBox.value !== state.query) searchBox.value = state.query;
  spotlight = spotlightFor(state, found);
  showPanel(found);
  document.title = [state.note?.label ?? state.community?.name, data.vault].filter(Boolean).join(" · ");
  redraw();
}

searchBox.oninput = () => setQuery(searchBox.value);
frameAll(true); // first, or vis-network would be given the nodes around its starting view
followHistory({ loading: true });
setTimeout(() => nodes.forEach(termsOf), 100); // so that the first key typed need not wait for it
