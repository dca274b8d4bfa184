import { html, useState } from "../library.js";
import { url } from "../api.js";
import { bytes, dateTime, duration, elapsed, number, perSecond } from "../format.js";
import { Badge, Card, Chips, Empty, Loaded, Page, Table, usePages } from "../parts.js";

export const STATUSES = ["running", "waiting", "succeeded", "failed", "cancelled"];

/** The runs of a job, or of all. */
export function RunList({ title, job }) {
  const [status, setStatus] = useState("");
  const page = usePages(url`/statistics/runs?job=${job}&status=${status}&limit=${job ? 10 : 25}`, 2000);
  const row = ({ id, run, totals }) => html`
    <tr key=${id}>
      <td class="tight"><a href=${url`#/runs/${id}`}>${dateTime(run.startedAt)}</a></td>
      ${
        !job &&
        html`
          <td><a class="strong" href=${url`#/jobs/${run.job}`}>${run.job}</a></td>
        `
      }
      <td><${Badge} status=${run.status} /></td>
      <td class="muted">${run.trigger}</td>
      <td class="number">${number(totals.succeeded)} of ${number(run.tableCount)}</td>
      <td class="number">${number(totals.rowsWritten)}</td>
      <td class="number">${bytes(totals.bytesWritten)}</td>
      <td class="number">${duration(elapsed(run))}</td>
      <td class="number">${number(perSecond(totals.rowsRead, elapsed(run)))}</td>
    </tr>
  `;
  const columns = [
    "Started",
    ...(job ? [] : ["Job"]),
    "Status",
    "Started by",
    "Tables#",
    "Rows written#",
    "Bytes#",
    "Duration#",
    "Rows/s#",
  ];
  return html`
    <${Card}
      title=${title}
      tools=${html`
        <${Chips}
          label="Status"
          value=${status}
          onValue=${setStatus}
          options=${[["", "all"], ...STATUSES.map((name) => [name, name])]}
        />
      `}
    >
      <${Loaded} from=${page}>
        ${({ items }) =>
          items.length
            ? html`
                <${Table} columns=${columns}>${items.map(row)}<//>
              `
            : html`
                <${Empty} title="There are no ${status} runs" />
              `}
      <//>
      ${page.pager}
    <//>
  `;
}

export const Runs = () => html`
  <${Page} title="Runs"><${RunList} title="History" /><//>
`;
