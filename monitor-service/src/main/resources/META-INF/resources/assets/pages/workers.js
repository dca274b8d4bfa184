import { html } from "../library.js";
import { useApi } from "../api.js";
import { duration, number } from "../format.js";
import { Badge, Card, Empty, Loaded, Page, Table, Tile } from "../parts.js";

const SILENT_MS = 4000;

const Load = ({ busy, of }) =>
  of
    ? html`
        <div class="row">
          <progress value=${Math.min(busy, of)} max=${of} aria-hidden="true"></progress>
          ${busy} of ${of}
        </div>
      `
    : "–";

const row = (worker) => html`
  <tr key=${worker.name}>
    <td>
      <span class="strong">${worker.role}</span>
      <small class="muted">${worker.name}</small>
    </td>
    <td>
      ${
        worker.silentMs > SILENT_MS
          ? html`
              <${Badge} status="stale">silent for ${duration(worker.silentMs)}<//>
            `
          : html`
              <${Badge} status="fresh">alive<//>
            `
      }
    </td>
    <td>${worker.host}</td>
    <td>${worker.pool ?? "–"}</td>
    <td><${Load} busy=${worker.busySlots} of=${worker.slots} /></td>
    <td><${Load} busy=${worker.busyStreams} of=${worker.streams} /></td>
  </tr>
`;

function Workforce({ workers, waitingTasks }) {
  const tile = (role, label, work) => {
    const total = workers.filter((worker) => worker.role === role).length;
    return html`
      <${Tile}
        label=${label}
        value=${number(total)}
        tone=${total ? "" : "failed"}
        note=${total ? work : "no run can go on"}
      />
    `;
  };
  return html`
    <div class="tiles">
      ${tile("extractor", "Extractors", "read sources")} ${tile("loader", "Loaders", "write destinations")}
      <${Tile} label="Waiting tasks" value=${number(waitingTasks)} note="for a free slot" />
    </div>
    <${Card}>
      ${
        workers.length
          ? html`
              <${Table} columns=${["Worker", "State", "Host", "Pool", "Tasks", "Splits being staged"]}>
                ${workers.map(row)}
              <//>
            `
          : html`
              <${Empty} title="No worker is running">Start an extractor and a loader on the same Kafka.<//>
            `
      }
    <//>
  `;
}

export const Workers = () => html`
  <${Page} title="Workers">
    <${Loaded} from=${useApi("/workers", 1000)}>
      ${(data) => html`
        <${Workforce} ...${data} />
      `}
    <//>
  <//>
`;
