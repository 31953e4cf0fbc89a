// Seven days side by side, with each occurrence at its hour on the viewer's clocks.

import { h } from "../ui/dom.js";
import { timeOfDay } from "../ui/format.js";
import { daysOf, minuteOf, today, VIEWER_ZONE } from "./days.js";
import { sayDay, sayHours, sayState, sayZone, stateOf, titleOf } from "./words.js";

const DAY = 24 * 60;
const SHORTEST = 25; // minutes that a line of text needs
const MORNING = 7.5 * 60;

const isBanner = (it) => it.all_day || Date.parse(it.end) - Date.parse(it.start) >= DAY * 60_000;

export function week(days, actions) {
  const zone = h(".corner.hint", { title: sayZone(VIEWER_ZONE) }, offsetOn([...days.keys()][3]));
  const hours = Array.from({ length: 23 }, (_, n) =>
    h("span", timeOfDay(new Date(2024, 0, 1, n + 1))),
  );
  return h(
    ".week",
    h(
      ".week-head",
      zone,
      [...days].map(([day, all]) => head(day, all.filter(isBanner), actions)),
    ),
    h(
      ".week-hours",
      h(".hours.hint", { "aria-hidden": true }, hours),
      [...days].map(([day, all]) =>
        column(
          day,
          all.filter((it) => !isBanner(it)),
          actions,
        ),
      ),
    ),
  );
}

export function scrollToMorning(scroller) {
  scroller.scrollTop = (scroller.querySelector(".week-hours")?.offsetHeight * MORNING) / DAY;
}

function offsetOn(day) {
  const format = new Intl.DateTimeFormat(undefined, { timeZoneName: "shortOffset" });
  return format.formatToParts(new Date(day)).find((it) => it.type === "timeZoneName").value;
}

function head(day, banners, actions) {
  return h(
    ".day-head",
    { "aria-current": day === today() ? "date" : null },
    h("h2", h("span", sayDay(day, { weekday: "short" })), " ", h("b", Number(day.slice(8)))),
    banners.map((it) => block(it, day, actions)),
  );
}

function column(day, occurrences, actions) {
  function onclick({ target, offsetY }) {
    if (target !== element) return;
    const halves = Math.min(47, Math.floor((offsetY / element.offsetHeight) * 48));
    actions.create(`${day}T${String(halves >> 1).padStart(2, "0")}:${halves % 2 ? "30" : "00"}`);
  }
  const blocks = sideBySide(occurrences.map((it) => extent(it, day))).map(({ it, ...place }) => {
    const element = block(it, day, actions);
    element.classList.toggle("brief", place.to - place.from < 2 * SHORTEST - 5);
    return placed(element, place);
  });
  const now = day === today() && placed(h(".now"), { from: minuteOf(Date.now()) });
  const element = h(".day-column", { onclick }, blocks, now);
  return element;
}

function extent(it, day) {
  const [first, last] = daysOf(it);
  const from = Math.min(first < day ? 0 : minuteOf(it.start), DAY - SHORTEST);
  const to = last > day ? DAY : minuteOf(it.end) || DAY;
  return { it, from, to: Math.max(to, from + SHORTEST) };
}

/** Gives each its `lane`, and the number of `lanes` in its run of overlapping ones. */
function sideBySide(extents) {
  let [run, ends] = [[], []];
  for (const one of extents) {
    if (ends.every((end) => end <= one.from)) [run, ends] = [[], []];
    const free = ends.findIndex((end) => end <= one.from);
    one.lane = free < 0 ? ends.length : free;
    ends[one.lane] = one.to;
    run.push(one);
    for (const other of run) other.lanes = ends.length;
  }
  return extents;
}

function placed(element, place) {
  for (const [name, value] of Object.entries(place)) element.style.setProperty(`--${name}`, value);
  return element;
}

function block(it, day, actions) {
  const [title, hours] = [titleOf(it), sayHours(it, day)];
  const label = [title, sayDay(day, { weekday: "long" }), hours, sayState(it)].join(", ");
  const key = `${it.meeting_id} ${it.occurrence} ${day}`;
  const attributes = { type: "button", title: label, "aria-label": label, "data-key": key };
  return h(
    `button.occurrence.${stateOf(it)}`,
    { ...attributes, onclick: () => actions.show(it) },
    h("bdi.clip", title),
    !isBanner(it) && h("span.clip", hours),
  );
}
