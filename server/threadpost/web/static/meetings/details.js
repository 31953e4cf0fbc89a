// One meeting in a dialog: when, who is going, and what the viewer can do about it.

import { api, path } from "../core/api.js";
import { refreshOn } from "../core/live.js";
import { attachments } from "../thread/attachments.js";
import { textBody } from "../thread/text-body.js";
import { dialog } from "../ui/dialog.js";
import { fill, h, refill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatar } from "../ui/people.js";
import { note } from "../ui/states.js";
import { answerButtons } from "./answering.js";
import { tools } from "./tools.js";
import { ANSWERS, sayElsewhere, sayRepeat, sayWhen, titleOf } from "./words.js";

const TONES = { yes: ".good", maybe: ".warning", no: ".bad" };

export async function showMeeting(id, occurrence, signal) {
  const route = path`/meetings/${id}`;
  async function load() {
    const series = await api.get(route);
    // The series may have moved since, and then the occurrence is no more.
    const gone = (error) => (error.status === 404 ? series : Promise.reject(error));
    return [occurrence ? await api.get(route, { occurrence }).catch(gone) : series, series];
  }
  function draw([meeting, series]) {
    fill(title, titleOf(meeting));
    refill(body, describe(meeting), answering(meeting, series), tools(meeting, series, element));
  }
  const [title, body, first] = [h("bdi"), h(".stack"), await load()];
  const [element, life] = [dialog(title, body), new AbortController()];
  element.classList.add("meeting");
  element.addEventListener("close", () => life.abort());
  signal.addEventListener("abort", () => element.close(), { signal: life.signal });
  refreshOn(
    life.signal,
    (change) => change.meeting_id === id,
    async () => draw(await load()),
  );
  draw(first);
}

function describe(meeting) {
  const fact = (name, ...content) => h(".fact", icon(name), h(".grow", content));
  const hints = [sayElsewhere(meeting), meeting.repeat && sayRepeat(meeting)].filter(Boolean);
  const why = meeting.removed ? "You are no longer invited." : "This meeting is cancelled.";
  return [
    meeting.status === "cancelled" && note("bad", why),
    fact(
      "clock",
      h("p", sayWhen(meeting)),
      hints.map((text) => h("p.hint", text)),
    ),
    meeting.description && fact("quote", textBody(meeting.description)),
    meeting.attachments.length > 0 && fact("attach", attachments(meeting.attachments)),
    fact(
      "people",
      h(
        "ul.plain-list.attendees",
        { "aria-label": "Attendees", tabindex: 0 },
        meeting.attendees.map((it) => attendee(it, meeting)),
      ),
    ),
  ];
}

function attendee(person, { organizer }) {
  const { address, name, answer, outdated } = person;
  const state =
    address === organizer.address
      ? h("span.tag", "Organizer")
      : h(`span.tag${TONES[answer] ?? ""}`, ANSWERS[answer] ?? "Not answered");
  const hint = [name && address, outdated && "Answered before the time changed"].filter(Boolean);
  return h(
    "li.line",
    avatar(person),
    h(
      ".grow",
      h("bdi.clip", name || address),
      hint.map((it) => h(".hint.clip", it)),
    ),
    state,
  );
}

function answering(meeting, series) {
  if (meeting.is_organizer || meeting.status === "cancelled") return null;
  const question = (label, { answer, occurrence }) =>
    h(
      ".line.question",
      h("b.grow", label),
      answerButtons(meeting.id, { label, chosen: answer, occurrence }),
    );
  if (!meeting.occurrence) return question("Are you going?", meeting);
  return [question("Going this time?", meeting), question("Going every time?", series)];
}
