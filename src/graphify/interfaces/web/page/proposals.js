// The proposals that wait for a decision.

import { api } from "./api.js";
import { button, byId, element, keyed, titleOf, toast, verbatim } from "./dom.js";
import { toNote } from "./links.js";
import { toastFailure, update } from "./panel.js";

const opened = new Set(); // the proposals whose evidence is shown

const evidenceLine = ({ quote, path, block }) => element("p", ...verbatim(quote), " ",
  path && toNote("link", { path, quote, anchor: block && `#^${block}` }, titleOf(path)));

function proposalCard({ id, project, change, name, text, evidence }) {
  const key = `${project} ${id}`;
  const quotes = element("div.evidence", ...evidence.map(evidenceLine));
  const toggle = keyed(`evidence ${key}`, button("link", () => unfold(!opened.has(key)), `Evidence (${evidence.length})`));
  function unfold(open) {
    opened[open ? "add" : "delete"](key);
    [quotes.hidden, toggle.ariaExpanded] = [!open, String(open)];
  }
  async function decide(status, { detail: clicks }) {
    if (card.ariaBusy || clicks > 1) return; // the second half of a double click may land on the next proposal
    card.ariaBusy = "true";
    try {
      const { path } = await api(`proposals/${encodeURIComponent(id)}`, "PATCH", { project, status });
      toast(path ? `Approved. It is in ${path}.` : `${name} is ${status}.`);
      byId("proposals-title").focus({ preventScroll: true });
      await showProposals();
    } catch (error) {
      toastFailure(error);
      await showProposals().catch(() => {}); // it may have been decided elsewhere
    }
    card.ariaBusy = null;
  }
  const choice = (classes, label, status) => keyed(`${status} ${key}`, button(classes, (event) => decide(status, event), label));
  const card = element("article.proposal",
    element("div.strip", element("h3", name), element("span.faint.end", project), element("span.chip", change.replace("-", " "))),
    element("p", ...verbatim(text)),
    element("footer", choice("action.primary", "Approve", "approved"), choice("action", "Reject", "rejected"), evidence.length && toggle),
    quotes);
  card.ariaLabel = name;
  unfold(opened.has(key));
  return card;
}

export async function showProposals() {
  const { proposals } = await api("proposals");
  const nothing = "Nothing waits for you. The nightly review and `graphify learnings` propose changes here.";
  update("proposals", proposals, () => proposals.map(proposalCard), nothing, proposals.length);
}
