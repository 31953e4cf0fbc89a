// A day is text like "2027-03-22", which sorts, and which no clock change can shift.

const DAY_MS = 86_400_000;

export const VIEWER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const clocks = new Map();

/** An instant on a zone's clocks, like "2027-03-22T09:00". */
export function onClocks(time, timeZone = VIEWER_ZONE) {
  if (!clocks.has(timeZone)) {
    const options = { timeZone, dateStyle: "short", timeStyle: "short" };
    clocks.set(timeZone, new Intl.DateTimeFormat("sv", options)); // Swedish dates are ISO 8601
  }
  return clocks.get(timeZone).format(new Date(time)).replace(" ", "T");
}

export const dayOf = (time, zone) => onClocks(time, zone).slice(0, 10);
export const today = () => dayOf(Date.now());
export const isDay = (text) => /^2\d{3}-\d\d-\d\d$/.test(text) && !isNaN(Date.parse(text));
export const addDays = (day, days) => dayOf(Date.parse(day) + days * DAY_MS, "UTC");
export const daysFrom = (day, length) => Array.from({ length }, (_, n) => addDays(day, n));

/** Monday is 0. */
export const weekdayOf = (day) => (new Date(day).getUTCDay() + 6) % 7;
export const mondayOf = (day) => addDays(day, -weekdayOf(day));

/** Minutes since the viewer's midnight, as the clock on the wall counts them. */
export const minuteOf = (time) => new Date(time).getHours() * 60 + new Date(time).getMinutes();

/** Its first and last day. An all-day meeting is on the same dates wherever it is seen from. */
export function daysOf({ start, end, all_day: isAllDay, time_zone: zone }) {
  if (!isAllDay) return [dayOf(start), dayOf(Date.parse(end) - 1)];
  // By its noons, since this browser's rules for the zone may put its midnights a little off.
  const noons = [Date.parse(start) + DAY_MS / 2, Date.parse(end) - DAY_MS / 2];
  return noons.map((it) => dayOf(it, zone));
}

/** From each day to the occurrences on it. Of a series, only one goes on from earlier days. */
export function byDay(occurrences, days) {
  const spans = occurrences.map((it) => [it, ...daysOf(it)]);
  function on(day) {
    const present = spans.filter(([, first, last]) => first <= day && day <= last);
    const keyed = present.map(([it, first]) => [first < day ? it.meeting_id + it.status : it, it]);
    return [...new Map(keyed).values()];
  }
  return new Map(days.map((day) => [day, on(day)]));
}
