import { html, useEffect, useState } from "../library.js";
import { call, go, may, url, useAction, useApi } from "../api.js";
import { bytes, count, dateTime, duration, elapsed, isOpen, number, perSecond, short } from "../format.js";
import { Badge, Card, Chips, Empty, Loaded, Page, Problem, Search, Table, Tile, usePages } from "../parts.js";
import { STATUSES } from "./runs.js";

const PAUSE_MS = 700;
/** A run's statistics come a moment after it is asked for. */
const PATIENCE_MS = 5000;

function Timeline({ run, table }) {
  if (!table.startedAt) return null;
  const start = Math.max(0, Date.parse(table.startedAt) - Date.parse(run.startedAt));
  const length = table.status === "running" ? Math.max(table.durationMs, elapsed(run) - start) : table.durationMs;
  const share = (part, whole) => `${(100 * part) / Math.max(1, whole)}%`;
  const span = Math.max(elapsed(run), start + length);
  return html`
    <div
      class="timeline"
      role="img"
      title="From ${duration(start)}: reading ${duration(table.readMs)}, writing ${duration(table.writeMs)}"
    >
      <div class=${table.status} style=${{ left: share(start, span), width: share(length, span) }}>
        <i style=${{ width: share(table.writeMs, length) }}></i>
      </div>
    </div>
  `;
}

function Facts({ table }) {
  const facts = [
    ["Inserted", number(table.rowsInserted)],
    ["Updated", number(table.rowsUpdated)],
    ["Deleted", number(table.rowsDeleted)],
    ["Files read", number(table.filesRead)],
    ["Files written", number(table.filesWritten)],
    ["Read time", duration(table.readMs)],
    ["Write time", duration(table.writeMs)],
    table.position && ["Position before", table.position.before ?? "none"],
    table.position && ["Position after", table.position.after ?? "none"],
    table.log && ["Lag", duration(table.log.lagMs)],
  ];
  return html`
    <dl>
      ${facts.filter(Boolean).map(
        ([name, value]) => html`
          <div>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>
        `,
      )}
    </dl>
    ${table.notes.map(
      (note) => html`
        <p class="muted">Note: ${note}</p>
      `,
    )}
  `;
}

function TableRow({ run, table, error }) {
  const [open, setOpen] = useState(false);
  const known = table.estimatedRows
    ? { value: Math.min(table.rowsRead, table.estimatedRows), max: table.estimatedRows }
    : {};
  return html`
    <tr class=${open || error ? "opened" : ""}>
      <td>
        <button class="disclose" aria-expanded=${open} onClick=${() => setOpen(!open)}>${table.name}</button>
        ${
          table.notes.length > 0 &&
          html`
            <span class="muted">${count(table.notes.length, "note")}</span>
          `
        }
      </td>
      <td>
        <${Badge} status=${table.status} />
        ${
          table.status === "running" &&
          !table.log &&
          html`
            <progress aria-label="Rows read" ...${known}></progress>
          `
        }
      </td>
      <td class="number">${number(table.rowsRead)}</td>
      <td class="number">${number(table.rowsWritten)}</td>
      <td class="number">${bytes(table.bytesWritten)}</td>
      <td class="number">${duration(table.durationMs)}</td>
      <td class="number">${short(table.rowsPerSecond)}</td>
      <td class="wide"><${Timeline} run=${run} table=${table} /></td>
    </tr>
    ${
      (open || error) &&
      html`
        <tr class="more">
          <td colspan="8">
            <${Problem} problem=${error} />
            ${
              open &&
              html`
                <${Facts} table=${table} />
              `
            }
          </td>
        </tr>
      `
    }
  `;
}

function Tables({ id, run, totals, live }) {
  const [status, setStatus] = useState("");
  const [search, setSearch] = useState("");
  const page = usePages(
    url`/statistics/runs/${id}/tables?status=${status}&search=${search}&limit=50`,
    live ? PAUSE_MS : 0,
  );
  // Only job-service knows which row an error is about, and tells only admins.
  const detailed = useApi(!live && totals.failed && may("admin") ? url`/runs/${id}` : null).data?.tables;
  const errorOf = (table) => table.error && (detailed?.find(({ name }) => name === table.name)?.error ?? table.error);
  const statuses = STATUSES.filter((name) => totals[name] || name === status).map((name) => [
    name,
    `${name} ${number(totals[name])}`,
  ]);
  const tools = html`
    <${Chips}
      label="Status"
      value=${status}
      onValue=${setStatus}
      options=${[["", `all ${number(run.tableCount)}`], ...statuses]}
    />
    <${Search} label="Find a table" value=${search} onValue=${setSearch} />
  `;
  const nothing =
    status || search
      ? "No table matches"
      : run.status === "waiting"
        ? "The run is waiting for its turn"
        : live
          ? "Listing the source's tables…"
          : "The run ended before it had listed its tables";
  return html`
    <${Card} title="Tables" tools=${tools}>
      <${Loaded} from=${page}>
        ${({ items }) =>
          items.length
            ? html`
                <${Table}
                  columns=${["Table", "Status", "Rows read#", "Written#", "Bytes#", "Duration#", "Rows/s#", "Timeline: read, then commit"]}
                >
                  ${items.map(
                    (table) => html`
                      <${TableRow} key=${table.name} run=${run} table=${table} error=${errorOf(table)} />
                    `,
                  )}
                <//>
              `
            : html`
                <${Empty} title=${nothing} />
              `}
      <//>
      ${page.pager}
    <//>
  `;
}

const Figures = ({ run, totals }) => html`
  <div class="tiles">
    <${Tile}
      label="Tables copied"
      value="${number(totals.succeeded)} of ${number(run.tableCount)}"
      tone=${totals.failed ? "failed" : ""}
      note="${number(totals.failed)} failed"
    />
    <${Tile}
      label="Rows read"
      value=${number(totals.rowsRead)}
      note="${number(perSecond(totals.rowsRead, elapsed(run)))} per second"
    />
    <${Tile}
      label="Rows written"
      value=${number(totals.rowsWritten)}
      note="${short(totals.rowsInserted)} new, ${short(totals.rowsUpdated)} updated; ${short(totals.rowsDeleted)} deleted"
    />
    <${Tile} label="Duration" value=${duration(elapsed(run))} note="${bytes(totals.bytesWritten)} written" />
  </div>
`;

export function Run({ id }) {
  const [live, setLive] = useState(true);
  const [opened] = useState(Date.now());
  const statistics = useApi(url`/statistics/runs/${id}`, live ? PAUSE_MS : 0);
  const action = useAction();
  const { run, totals } = statistics.data ?? {};
  const ended = Boolean(run) && !isOpen(run) && totals.succeeded + totals.failed + totals.cancelled === run.tableCount;
  useEffect(() => setLive(!ended), [ended]);

  const cancel = action.run(() => call("POST", url`/runs/${id}/cancel`));
  const rerun = action.run(async () => go(url`#/runs/${(await call("POST", url`/runs/${id}/rerun`)).id}`));
  const actions =
    run &&
    html`
      ${
        run.nextRunId &&
        html`
          <a class="button" href=${url`#/runs/${run.nextRunId}`}>
            ${run.status === "failed" ? "See the retry" : "Next run"}
          </a>
        `
      }
      ${
        may("operator") &&
        isOpen(run) &&
        html`
          <button class="danger" onClick=${cancel}>${action.result ? "Cancelling…" : "Cancel run"}</button>
        `
      }
      ${
        may("operator") &&
        !isOpen(run) &&
        run.status !== "succeeded" &&
        html`
          <button class="primary" onClick=${rerun}>${run.tableCount ? "Rerun failed tables" : "Run again"}</button>
        `
      }
    `;
  const early = statistics.error?.status === 404 && Date.now() - opened < PATIENCE_MS;
  return html`
    <${Page}
      title=${run ? `Run of ${dateTime(run.startedAt)}` : "Run"}
      above=${
        run &&
        html`
          <a href=${url`#/jobs/${run.job}`}>${run.job}</a>
          ${run.trigger && ` · ${run.trigger}`} · ${id}
        `
      }
      badge=${
        run &&
        html`
          <span role="status"><${Badge} status=${run.status} /></span>
        `
      }
      actions=${actions}
    >
      <${Problem} problem=${action.error ?? run?.error} />
      <${Loaded} from=${early ? {} : statistics}>
        ${(data) => html`
          <${Figures} ...${data} />
          <${Tables} ...${data} live=${live} />
        `}
      <//>
    <//>
  `;
}
