const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

export const number = (value) => whole.format(value);
export const short = (value) => compact.format(value);
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const dateTime = (instant) => moment.format(new Date(instant));
export const perSecond = (rows, milliseconds) => Math.round((rows * 1000) / Math.max(1, milliseconds));

export function bytes(value) {
  const unit = Math.min(4, Math.floor((String(value).length - 1) / 3));
  return unit === 0 ? `${value} B` : `${(value / 1000 ** unit).toFixed(1)} ${" kMGT"[unit]}B`;
}

export function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

export function fromNow(instant) {
  const seconds = (Date.parse(instant) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit ? relative.format(Math.trunc(seconds / size), unit) : "now";
}

export const isOpen = (run) => run.status === "waiting" || run.status === "running";

/** Of a run's event; one in progress counts up. */
export const elapsed = (run) =>
  run.status === "running" ? Math.max(0, Date.now() - Date.parse(run.startedAt)) : run.durationMs;

export function nextRun(job) {
  if (job.paused) return "Paused";
  if (job.timing.continuous) return "Continuous";
  return job.nextTick ? fromNow(job.nextTick) : "When asked";
}

export const includes = (text, search) => text.toLowerCase().includes(search.trim().toLowerCase());
