// Meetings in words, in the viewer's language and zone.

import { plural, timeOfDay } from "../ui/format.js";
import { addDays, dayOf, daysOf, VIEWER_ZONE } from "./days.js";

export const WEEKDAYS = ["mo", "tu", "we", "th", "fr", "sa", "su"];
export const UNITS = { daily: "day", weekly: "week", monthly: "month", yearly: "year" };
export const ANSWERS = { yes: "Going", maybe: "Maybe", no: "Not going" };

const A_MONDAY = "2024-01-01";
const LONG = { weekday: "long", day: "numeric", month: "long", year: "numeric" };
const TIME = { hour: "numeric", minute: "2-digit" };

const format = (options) => new Intl.DateTimeFormat(undefined, options);

export const sayDay = (day, options) =>
  format({ ...options, timeZone: "UTC" }).format(new Date(day));
export const sayDays = (first, last, options) =>
  format({ ...options, timeZone: "UTC" }).formatRange(new Date(first), new Date(last));
export const sayWeekday = (index, weekday) => sayDay(addDays(A_MONDAY, index), { weekday });
export const sayZone = (zone) => zone.replaceAll("_", " ");
export const titleOf = (meeting) => meeting.title.trim() || "(No title)";

export function sayWhen(meeting) {
  if (meeting.all_day) return sayDays(...daysOf(meeting), LONG);
  return format({ ...LONG, ...TIME }).formatRange(new Date(meeting.start), new Date(meeting.end));
}

/** The hours that an occurrence takes of one day. */
export function sayHours(it, day) {
  const [first, last] = daysOf(it);
  if (it.all_day || (first < day && day < last)) return "All day";
  if (first === last) return `${timeOfDay(it.start)} – ${timeOfDay(it.end)}`;
  return day === first ? `From ${timeOfDay(it.start)}` : `Until ${timeOfDay(it.end)}`;
}

/** The start on the organizer's clocks, if they differ from the viewer's. */
export function sayElsewhere({ start, all_day: isAllDay, time_zone: zone }) {
  const on = (timeZone) => format({ weekday: "short", ...TIME, timeZone }).format(new Date(start));
  return !isAllDay && on(zone) !== on(VIEWER_ZONE) && `${on(zone)} in ${sayZone(zone)}`;
}

export function sayRepeat({ repeat, time_zone: zone }) {
  const { frequency, interval, weekdays, month_days: days, count, until, extra } = repeat;
  const list = (items) => new Intl.ListFormat().format(items);
  const monthDay = (n) =>
    n > 0 ? `day ${n}` : n === -1 ? "the last day" : `day ${-n} from the end`;
  const on = [
    ...weekdays.map((it) => sayWeekday(WEEKDAYS.indexOf(it), "long")),
    ...days.map(monthDay),
  ];
  return [
    `Every ${interval > 1 ? plural(interval, UNITS[frequency]) : UNITS[frequency]}`,
    on.length > 0 && ` on ${list(on)}`,
    count && `, ${plural(count, "time")}`,
    until && `, until ${sayDay(dayOf(until, zone), { dateStyle: "long" })}`,
    extra.length > 0 && `, and on ${plural(extra.length, "other date")}`,
  ]
    .filter(Boolean)
    .join("");
}

/** One of "cancelled", "yes", "maybe", "no" and "unanswered", which is also its class. */
export const stateOf = (it) =>
  it.status === "cancelled" ? "cancelled" : (it.answer ?? "unanswered");
export const sayState = (it) =>
  ({ ...ANSWERS, cancelled: "Cancelled", unanswered: "Not answered" })[stateOf(it)];
