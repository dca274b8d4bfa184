import { html } from "./library.js";
import { url } from "./api.js";
import { dateTime } from "./format.js";

/** The first of 1, 2, 5, 10, 20… that is not below the value. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return Math.max(
    2,
    [1, 2, 5, 10].map((step) => step * power).find((top) => top >= value),
  );
}

/** One bar for each run, the oldest first. The list of runs holds the same figures for the keyboard. */
export function RunChart({ title, runs, value, format }) {
  const top = roundUp(Math.max(...runs.map(value)));
  return html`
    <figure class="card chart">
      <figcaption>
        <h2>${title}</h2>
        <span class="muted">last: ${format(value(runs.at(-1)))}</span>
      </figcaption>
      <div class="plot">
        <div class="axis" aria-hidden="true">
          ${[top, top / 2, 0].map(
            (mark) => html`
              <span>${format(mark)}</span>
            `,
          )}
        </div>
        <div class="bars">
          ${runs.map(
            (run) => html`
              <a
                key=${run.id}
                tabindex="-1"
                href=${url`#/runs/${run.id}`}
                title="${dateTime(run.run.startedAt)}: ${format(value(run))}, ${run.run.status}"
              >
                <i class=${run.run.status} style=${{ height: `${(100 * value(run)) / top}%` }}></i>
              </a>
            `,
          )}
        </div>
      </div>
      <div class="span muted">
        <span>${dateTime(runs[0].run.startedAt)}</span>
        <span>latest</span>
      </div>
    </figure>
  `;
}
