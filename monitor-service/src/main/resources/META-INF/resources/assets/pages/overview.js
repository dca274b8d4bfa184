import { html, useState } from "../library.js";
import { may, startRun, url, useAction, useApi } from "../api.js";
import { count, duration, includes, nextRun, number } from "../format.js";
import { Badge, Card, Empty, Loaded, Page, Problem, Search, Table, Tile, Time, useSlice } from "../parts.js";
import { Standings } from "./standings.js";

const PAUSE_MS = 2000;
const HEALTH = { failed: "failed", stale: "stale", waiting: "not run yet", fresh: "fresh" };

function health({ counts, lastRun }) {
  if (counts.failed || lastRun?.run.error) return "failed";
  if (counts.stale) return "stale";
  return counts.tables ? "fresh" : "waiting";
}

function Summary({ jobs, openRuns }) {
  const sum = (field) => jobs.reduce((total, job) => total + job.counts[field], 0);
  const having = (wanted) => jobs.filter((job) => health(job) === wanted).length;
  const running = openRuns.filter(({ run }) => run.status === "running").length;
  const troubles = [
    having("failed") && `${count(having("failed"), "job")} failed`,
    sum("stale") && `${count(sum("stale"), "table")} ${sum("stale") === 1 ? "is" : "are"} stale`,
  ].filter(Boolean);
  const tone = having("failed") ? "failed" : sum("stale") ? "stale" : sum("tables") ? "fresh" : "waiting";
  return html`
    <p class="verdict ${tone}" role="status">
      ${troubles.join(", and ") || (sum("tables") ? "Everything is fresh" : "Nothing has been copied yet")}
    </p>
    <div class="tiles">
      <${Tile} label="Tables" value=${number(sum("tables"))} note="in ${count(jobs.length, "job")}" />
      <${Tile}
        label="Failed tables"
        value=${number(sum("failed"))}
        tone=${sum("failed") ? "failed" : ""}
        note="at their last copy"
      />
      <${Tile}
        label="Stale tables"
        value=${number(sum("stale"))}
        tone=${sum("stale") ? "stale" : ""}
        note="behind their schedule"
      />
      <${Tile} label="Running" value=${number(running)} note="${number(openRuns.length - running)} waiting" />
    </div>
  `;
}

function Jobs({ jobs, openRuns }) {
  const [search, setSearch] = useState("");
  const saved = new Map(useApi("/jobs", 2 * PAUSE_MS).data?.items.map((job) => [job.name, job]));
  const action = useAction();
  const rank = (job) => Object.keys(HEALTH).indexOf(health(job));
  const { items, pager } = useSlice(
    jobs.filter(({ job }) => includes(job, search)).sort((one, other) => rank(one) - rank(other)),
    25,
  );
  const row = (job) => {
    const definition = saved.get(job.job);
    const open = openRuns.find((run) => run.job === job.job);
    const last = job.lastRun;
    return html`
      <tr key=${job.job}>
        <td>
          <a class="strong" href=${url`#/jobs/${job.job}`}>${job.job}</a>
          <small class="muted">${definition?.source && `${definition.source} → ${definition.destination}`}</small>
          <small class="bad">${last?.run.error?.cause}</small>
        </td>
        <td>
          <${Badge} status=${health(job)}>${HEALTH[health(job)]}<//>
          ${
            open &&
            html`
              <a href=${url`#/runs/${open.id}`}><${Badge} status=${open.run.status} /></a>
            `
          }
        </td>
        <td>
          ${
            last
              ? html`
                  <a href=${url`#/runs/${last.id}`}><${Time} at=${last.run.startedAt} /></a>
                `
              : "–"
          }
        </td>
        <td>${definition && nextRun(definition)}</td>
        <td class="number">${number(job.counts.tables)}</td>
        <td class="number">${last && number(last.totals.rowsWritten)}</td>
        <td class="number">${last && duration(last.run.durationMs)}</td>
        <td class="number">
          ${
            may("operator") &&
            html`
              <button aria-label="Run ${job.job}" onClick=${action.run(() => startRun(job.job))}>Run</button>
            `
          }
        </td>
      </tr>
    `;
  };
  return html`
    <${Card}
      title="Jobs"
      tools=${html`
        <${Search} label="Find a job" value=${search} onValue=${setSearch} />
      `}
    >
      <${Problem} problem=${action.error} />
      ${
        items.length
          ? html`
              <${Table}
                columns=${["Job", "State", "Last run", "Next run", "Tables#", "Rows written#", "Duration#", "#"]}
              >
                ${items.map(row)}
              <//>
            `
          : html`
              <${Empty} title="No job has that name" />
            `
      }
      ${pager}
    <//>
  `;
}

export function Overview() {
  const overview = useApi("/statistics", PAUSE_MS);
  const create =
    may("operator") &&
    html`
      <a class="button primary" href="#/new">New job</a>
    `;
  return html`
    <${Page} title="Overview" actions=${create}>
      <${Loaded} from=${overview}>
        ${(data) =>
          data.jobs.length
            ? html`
                <${Summary} ...${data} />
                ${
                  data.jobs.some(({ counts }) => counts.failed || counts.stale) &&
                  html`
                    <${Standings} title="Needs attention" />
                  `
                }
                <${Jobs} ...${data} />
              `
            : html`
                <${Card}>
                  <${Empty} title="There are no jobs yet">
                    A job copies tables from a source to a destination. Choose New job, or save a job file with "lakeferry apply".
                  <//>
                <//>
              `}
      <//>
    <//>
  `;
}
