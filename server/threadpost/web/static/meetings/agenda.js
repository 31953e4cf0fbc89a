// Occurrences as lists: day by day, and those that await an answer.

import { api } from "../core/api.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { empty } from "../ui/states.js";
import { answerButtons } from "./answering.js";
import { today } from "./days.js";
import { showMeeting } from "./details.js";
import { sayDay, sayHours, sayState, sayWhen, stateOf, titleOf } from "./words.js";

const MOST_INVITATIONS = 3;

export function agenda(days, actions) {
  const busy = [...days].filter(([, occurrences]) => occurrences.length > 0);
  if (busy.length > 0)
    return h(
      ".agenda",
      busy.map(([day, all]) => section(day, all, actions)),
    );
  const create = button("Call a meeting", { onclick: () => actions.create() });
  return empty("calendar", "Nothing planned", "You have no meetings in these four weeks.", create);
}

function section(day, occurrences, actions) {
  const date = sayDay(day, { weekday: "long", day: "numeric", month: "long" });
  const inOrder = occurrences.toSorted((one, other) => other.all_day - one.all_day);
  return h(
    "section",
    h("h2", date, day === today() && h("span.tag.good", "Today")),
    h(
      "ul.plain-list",
      inOrder.map((it) => h("li", line(it, day, actions))),
    ),
  );
}

function line(it, day, actions) {
  const key = `${it.meeting_id} ${it.occurrence} ${day}`;
  const by = it.is_organizer ? "Organized by you" : it.organizer.address;
  return h(
    `button.agenda-line.${stateOf(it)}`,
    { type: "button", "data-key": key, onclick: () => actions.show(it) },
    h("span.when", sayHours(it, day)),
    h(
      "span.what.grow",
      h("bdi.clip", titleOf(it)),
      h("span.hint.clip", by, it.repeats && " · Repeats"),
    ),
    stateOf(it) !== "yes" && h("span.tag", sayState(it)),
  );
}

export async function invitations(signal) {
  const [{ items }, counts] = await Promise.all([
    api.get("/meetings/invitations", { limit: MOST_INVITATIONS }, { signal }),
    api.get("/meetings/counts", {}, { signal }),
  ]);
  const line = (it) =>
    h(
      "li",
      icon("invite"),
      h(
        "button.what.grow",
        { type: "button", onclick: () => showMeeting(it.meeting_id, null, signal) },
        h("bdi.clip", titleOf(it)),
        h("span.hint", `${sayWhen(it)}${it.repeats ? " · Repeats" : ""} · ${it.organizer.address}`),
      ),
      answerButtons(it.meeting_id, { label: `Answer to ${titleOf(it)}` }),
    );
  const more = counts.invitations - items.length;
  return (
    items.length > 0 && [
      h("ul.plain-list", { "aria-label": "Invitations" }, items.map(line)),
      more > 0 && h("p.hint", `${plural(more, "more invitation")} after these.`),
    ]
  );
}
