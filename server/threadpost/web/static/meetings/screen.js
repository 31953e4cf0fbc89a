// The calendar: a week or an agenda, under the invitations that await an answer.

import { api } from "../core/api.js";
import { bindKeys } from "../core/keys.js";
import { altersMeetings, refreshOn } from "../core/live.js";
import { go } from "../core/router.js";
import { setTitle } from "../core/title.js";
import { button, iconButton } from "../ui/buttons.js";
import { fill, h, refill } from "../ui/dom.js";
import { drawerButton } from "../ui/layout.js";
import { agenda, invitations } from "./agenda.js";
import { addDays, byDay, daysFrom, isDay, mondayOf, today } from "./days.js";
import { showMeeting } from "./details.js";
import { editMeeting } from "./editor.js";
import { scrollToMorning, week } from "./week.js";
import { sayDays } from "./words.js";

const VIEWS = {
  week: { label: "Week", length: 7, first: mondayOf, draw: week },
  agenda: { label: "Agenda", length: 28, first: (day) => day, draw: agenda },
};
const MOST_SHOWN = 2000;
const RANGE = { day: "numeric", month: "short", year: "numeric" };

const usualView = () => (matchMedia("(width < 800px)").matches ? "agenda" : "week");

export default async function calendar({ params, signal, onDetail }) {
  const name = Object.hasOwn(VIEWS, params.view) ? params.view : usualView();
  const view = VIEWS[name];
  const chosen = () => (isDay(params.day) ? params.day : today());
  const open = (day, viewName = name) => go(`/meetings/${viewName}/${day}`);
  const step = (sign) => open(addDays(chosen(), sign * view.length));
  const actions = {
    show: (it) => showMeeting(it.meeting_id, it.repeats ? it.occurrence : null, signal),
    async create(start) {
      const day = await editMeeting({ start, day: chosen() });
      if (day && !daysFrom(view.first(chosen()), view.length).includes(day)) open(day);
    },
  };
  const [heading, waiting] = [h("h1.grow.clip", { "aria-live": "polite" }), h(".invitations")];
  const warning = h(".invitations");
  const body = h(".calendar.scroll", { tabindex: 0, role: "region", "aria-label": view.label });

  async function draw() {
    const days = daysFrom(view.first(chosen()), view.length);
    // Wider than the days shown, since they begin at other times in other zones.
    const range = { from: addDays(days[0], -1), to: addDays(days.at(-1), 2) };
    const occurrences = await api.all("/meetings", range, { signal, most: MOST_SHOWN });
    if (days[0] !== view.first(chosen())) return;
    fill(heading, sayDays(days[0], days.at(-1), RANGE));
    const isCut = occurrences.length >= MOST_SHOWN;
    fill(warning, isCut && tooMany());
    refill(body, view.draw(byDay(occurrences, days), actions));
  }
  const drawInvitations = async () => refill(waiting, await invitations(signal));

  onDetail(refreshOn(signal, altersMeetings, draw));
  refreshOn(signal, altersMeetings, drawInvitations);
  bindKeys(signal, {
    c: () => actions.create(),
    t: () => open(today()),
    j: () => step(1),
    k: () => step(-1),
    w: () => open(chosen(), "week"),
    a: () => open(chosen(), "agenda"),
  });
  setTitle("Meetings");
  await Promise.all([draw(), drawInvitations()]);
  if (name === "week") requestAnimationFrame(() => scrollToMorning(body));
  if (params.id) await showMeeting(params.id, null, signal);
  const viewButton = ([id, { label }]) =>
    h(
      "button",
      { type: "button", "aria-pressed": id === name, onclick: () => open(chosen(), id) },
      label,
    );
  const bar = h(
    "header.bar.calendar-bar",
    drawerButton(),
    heading,
    h(
      ".stepping",
      iconButton("left", "Earlier", { shortcut: "k", onclick: () => step(-1) }),
      button("Today", { kind: "quiet", onclick: () => open(today()) }),
      iconButton("right", "Later", { shortcut: "j", onclick: () => step(1) }),
      h(
        ".segments",
        { role: "group", "aria-label": "View" },
        Object.entries(VIEWS).map(viewButton),
      ),
      iconButton("link", "Subscribe from a calendar app", { href: "#/settings/calendar" }),
    ),
    button("New meeting", { kind: "primary", icon: "plus", onclick: () => actions.create() }),
  );
  return h(".screen", bar, waiting, warning, body);
}

const tooMany = () => h("p.hint", `Only the first ${MOST_SHOWN.toLocaleString()} are shown.`);
