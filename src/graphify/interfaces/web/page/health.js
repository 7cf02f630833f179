// How the hooks and the nightly run are doing.

import { ago, counted, element, prose } from "./dom.js";
import { toNote } from "./links.js";
import { update } from "./panel.js";

const OVERDUE = 36 * 3600_000; // milliseconds since the last nightly run
const STUCK = 10 * 60_000; // since a hook last left a job

const check = (mood, name, state, ...more) => element("div.check", element(mood ? `span.dot.${mood}` : "span.dot"), element("h3", name), element("span.faint", state), ...more);
const note = (text) => element("p.faint", ...prose(text));
const fault = (text) => element("p.fault", text);
const since = (time) => Date.now() - new Date(time);

function nightlyCheck(night) {
  if (!night) return check("", "Nightly run", "never", note("`graphify schedule install` sets its timer."));
  const late = since(night.time) > OVERDUE;
  return check(night.problems.length ? "bad" : late ? "warn" : "good", "Nightly run", ago(night.time),
    note(night.headline), ...night.problems.map(fault),
    late && note("It is overdue. See `graphify schedule status`."),
    night.report && toNote("link", { path: night.report }, "Show the report"));
}

export function showHealth({ hooks: { last_activity: last, errors }, waiting: { observations, jobs }, nightly }) {
  const stuck = jobs > 0 && since(last) > STUCK;
  const rows = [
    check(errors.length ? "bad" : last && "good", "Hooks", last ? ago(last) : "no activity",
      !last && note("`graphify setup` installs them."),
      ...errors.map(({ time, event, message }) => fault(`${event}, ${ago(time)}: ${message}`))),
    check(stuck ? "warn" : last && "good", "Waiting", " ", note(`${counted(observations, "observation")}, ${counted(jobs, "job")}`),
      stuck && note("The jobs are overdue. Run `graphify doctor`.")),
    nightlyCheck(nightly),
  ];
  update("health", rows.map((row) => row.textContent), () => rows);
}
