import { html } from "../library.js";
import { Field, Input, Select } from "../parts.js";
import { changed, listOf } from "./entries.js";

const KINDS = {
  every: { label: "Every…", field: "Interval", first: { every: "15m" }, hint: "15m, 2h" },
  daily: { label: "Daily", field: "Times", first: { daily: "02:00" }, hint: "02:00, 14:00", list: true },
  weekly: { label: "Weekly", field: "Days", first: { weekly: "mon", at: "02:00" }, hint: "mon, fri", list: true },
  monthly: { label: "Monthly", field: "Days", first: { monthly: "1", at: "02:00" }, hint: "1, 15, last", list: true },
  cron: { label: "Cron", field: "Expression", first: { cron: "0 2 * * 1-5" }, hint: "0 2 * * 1-5" },
  continuous: { label: "Continuous (CDC)", first: { continuous: "true" } },
};

const localZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Spaces stay as typed, so that the field does not change under the cursor. */
const items = (text) => (text.includes(",") ? text.split(",") : text);

function Schedule({ schedule, onChange, onRemove }) {
  const kind = Object.keys(KINDS).find((name) => name in schedule) ?? "every";
  const { field, hint, list, first } = KINDS[kind];
  const switchTo = (next) => {
    const { timeZone = localZone(), start, end } = schedule;
    onChange(next === "continuous" ? KINDS[next].first : changed(KINDS[next].first, { timeZone, start, end }));
  };
  const optional = (key, attributes) => html`
    <${Input}
      value=${schedule[key]}
      onValue=${(value) => onChange(changed(schedule, { [key]: value }))}
      ...${attributes}
    />
  `;
  const required = (key, split, placeholder) => html`
    <${Input}
      placeholder=${placeholder}
      value=${listOf(schedule[key]).join(",")}
      onValue=${(text) => onChange({ ...schedule, [key]: split ? items(text) : text })}
    />
  `;
  const day = (key) => optional(key, { type: (schedule[key] ?? "").length > 10 ? "text" : "date" });
  return html`
    <div class="fields schedule">
      <${Field} label="Repeat">
        <${Select}
          value=${kind}
          onValue=${switchTo}
          options=${Object.entries(KINDS).map(([name, { label }]) => [name, label])}
        />
      <//>
      ${
        field &&
        html`
          <${Field} label=${field}>${required(kind, list, hint)}<//>
          ${
            first.at &&
            html`
              <${Field} label="At">${required("at", true, "00:00")}<//>
            `
          }
          <${Field} label="Time zone">${optional("timeZone", { list: "zones", placeholder: "UTC" })}<//>
          <${Field} label="From">${day("start")}<//>
          <${Field} label="Until">${day("end")}<//>
        `
      }
      <button onClick=${onRemove}>Remove</button>
    </div>
  `;
}

export function Schedules({ job, edit }) {
  const schedules = listOf(job.schedule);
  const set = (next) => edit((before) => changed(before, { schedule: next.length === 1 ? next[0] : next }));
  return html`
    ${schedules.map(
      (schedule, index) => html`
        <${Schedule}
          schedule=${schedule}
          onChange=${(next) => set(schedules.map((other, position) => (position === index ? next : other)))}
          onRemove=${() => set(schedules.filter((_, position) => position !== index))}
        />
      `,
    )}
    <div class="row">
      <button onClick=${() => set([...schedules, { ...KINDS.every.first, timeZone: localZone() }])}>
        Add a schedule
      </button>
      ${
        !schedules.length &&
        html`
          <span class="muted">Without one, the job runs only when asked.</span>
        `
      }
    </div>
    <datalist id="zones">
      ${Intl.supportedValuesOf("timeZone").map(
        (zone) => html`
          <option value=${zone}></option>
        `,
      )}
    </datalist>
  `;
}
