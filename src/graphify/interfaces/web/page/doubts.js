// Memories that are in doubt, and the buttons that settle them.

import { api } from "./api.js";
import { button, byId, element, keyed, prose, toast } from "./dom.js";
import { toNote } from "./links.js";
import { toastFailure, update } from "./panel.js";

const FEW_DOUBTS = 3; // more would push the memories out of sight
let showsAllDoubts = false;

const doubted = (role, { id, path, text, created, until }) => toNote("row", { path },
  element("span.said", ...prose(text)),
  element("span.faint", [role, created ?? "undated", until && `until ${until}`, id].filter(Boolean).join(" · ")));

/** Each choice is a label, and what to send as `keep`. */
function doubtCard(title, [memory, other], content, choices) {
  async function settle(keep, { detail: clicks }) {
    if (card.ariaBusy || clicks > 1) return; // the second half of a double click may land on the next card
    card.ariaBusy = "true";
    try {
      const { kept, retired } = await api("settle", "POST", { path: memory.path, other: other?.path, keep });
      toast(retired ? `Archived. To undo: graphify restore ${retired}` : kept.length > 1 ? "Kept both." : "Kept.");
      await showDoubts();
      byId(byId("doubted").hidden ? "recent-title" : "doubts-title").focus({ preventScroll: true });
    } catch (error) {
      toastFailure(error);
      await showDoubts().catch(() => {}); // it may have been settled elsewhere
    }
    card.ariaBusy = null;
  }
  const choice = ([label, keep]) => keyed(`${label} ${memory.path} ${other?.path}`, button("action", (event) => settle(keep, event), label));
  const projects = [...new Set([memory.project, other?.project ?? memory.project])].join(", ");
  const card = element("article.doubt",
    element("div.strip", element("h3", title), element("span.faint.end", projects)),
    ...content, element("footer.strip", ...choices.map(choice)));
  card.ariaLabel = title;
  return card;
}

const pairCard = ({ newer, older }) => doubtCard("Which holds?", [newer, older],
  [doubted("Newer", newer), doubted("Older", older)],
  [["Keep newer", "newer"], ["Keep older", "older"], ["Keep both", "both"]]);

const goneLine = ({ name, new_name: now }) => element("p", element("code", name), ...(now ? [" was renamed to ", element("code", now)] : [" is gone"]));
const outdatedCard = ({ memory, gone }) => doubtCard("Out of date?", [memory],
  [doubted("", memory), ...gone.map(goneLine)],
  [["Still holds", null], ["Archive", "none"]]);

export async function showDoubts() {
  const { pairs, outdated } = await api("doubts");
  const count = pairs.length + outdated.length;
  const showAll = () => {
    showsAllDoubts = true;
    showDoubts().catch(toastFailure);
  };
  function rows() {
    const cards = [...pairs.map(pairCard), ...outdated.map(outdatedCard)];
    if (showsAllDoubts || count <= FEW_DOUBTS) return cards;
    return [...cards.slice(0, FEW_DOUBTS), button("link", showAll, `Show all ${count}`)];
  }
  byId("doubted").hidden = !count;
  update("doubts", [pairs, outdated, showsAllDoubts], rows, "", count);
}
