// Dates, sizes and lists, in the browser's locale and time zone.

const DAY_MS = 86_400_000;
const TIME = { hour: "numeric", minute: "2-digit" };
const DATE = { month: "short", day: "numeric" };

/** A formatter costs a millisecond to make, so each is made once, on first use. */
function dateFormat(options) {
  let format;
  return (time) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(new Date(time));
}

export const timeOfDay = dateFormat(TIME);
export const fullTime = dateFormat({ dateStyle: "full", timeStyle: "short" });
export const dayAndTime = dateFormat({ weekday: "short", ...DATE, ...TIME });
export const dateWithYear = dateFormat({ ...DATE, year: "numeric" });
const dateInYear = dateFormat(DATE);
const weekday = dateFormat({ weekday: "short" });

const midnight = (time) => new Date(time).setHours(0, 0, 0, 0);
const daysAgo = (time) => Math.round((midnight(Date.now()) - midnight(time)) / DAY_MS);

/** As few words as tell the time apart: "9:41", "Tue", "Mar 3" or "Mar 3, 2024". */
export function shortTime(time) {
  const days = daysAgo(time);
  if (days === 0) return timeOfDay(time);
  if (days > 0 && days < 7) return weekday(time);
  const isThisYear = new Date(time).getFullYear() === new Date().getFullYear();
  return isThisYear ? dateInYear(time) : dateWithYear(time);
}

export function shortTimeWithHour(time) {
  return daysAgo(time) === 0 ? timeOfDay(time) : `${shortTime(time)}, ${timeOfDay(time)}`;
}

export function fileSize(bytes) {
  if (bytes < 1024) return plural(bytes, "byte");
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(power > 1 ? 1 : 0))} ${" KMG"[power]}B`;
}

export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const listOf = (words) => new Intl.ListFormat("en-GB").format(words);
