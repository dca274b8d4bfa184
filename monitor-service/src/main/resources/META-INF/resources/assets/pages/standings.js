import { html, useState } from "../library.js";
import { url } from "../api.js";
import { duration } from "../format.js";
import { Badge, Card, Empty, Loaded, Search, Table, Time, usePages } from "../parts.js";

function status({ table, staleAt }) {
  if (table.last?.error) return "failed";
  if (Date.parse(staleAt) <= Date.now()) return "stale";
  return table.freshAt ? "fresh" : "cancelled";
}

/** How the tables of a job stand or, without a job, all that have failed or are stale. */
export function Standings({ title, job }) {
  const [search, setSearch] = useState("");
  const page = usePages(
    url`/statistics/tables?job=${job}&troubled=${!job}&search=${search}&limit=${job ? 15 : 5}`,
    3000,
  );
  const row = (standing) => {
    const { table } = standing;
    return html`
      <tr key=${table.job + table.name}>
        <td>
          <span class="strong">${table.name}</span>
          ${
            !job &&
            html`
              <small><a href=${url`#/jobs/${table.job}`}>${table.job}</a></small>
            `
          }
        </td>
        <td><${Badge} status=${status(standing)} /></td>
        <td class="tight"><${Time} at=${table.freshAt} otherwise="never" /></td>
        <td>
          ${table.last?.error?.cause ?? (table.last?.lagMs !== undefined && `${duration(table.last.lagMs)} behind the log`)}
          <small class="muted">${table.last?.error?.remedy}</small>
        </td>
        <td class="number">
          ${
            table.last &&
            html`
              <a href=${url`#/runs/${table.last.runId}`}>Last run</a>
            `
          }
        </td>
      </tr>
    `;
  };
  return html`
    <${Card}
      title=${title}
      tools=${
        job &&
        html`
          <${Search} label="Find a table" value=${search} onValue=${setSearch} />
        `
      }
    >
      <${Loaded} from=${page}>
        ${({ items }) =>
          items.length
            ? html`
                <${Table} columns=${["Table", "State", "Last copied", "Details", "#"]}>${items.map(row)}<//>
              `
            : html`
                <${Empty} title=${search ? "No table has that name" : "Tables show here once they have run"} />
              `}
      <//>
      ${page.pager}
    <//>
  `;
}
