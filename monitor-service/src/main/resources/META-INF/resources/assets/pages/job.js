import { html, useState } from "../library.js";
import { call, go, may, startRun, url, useAction, useApi } from "../api.js";
import { count, duration, fromNow, isOpen, nextRun, perSecond, short } from "../format.js";
import { RunChart } from "../chart.js";
import { Badge, Card, Dialog, Field, Loaded, Page, Problem, Select } from "../parts.js";
import { RunList } from "./runs.js";
import { Standings } from "./standings.js";

const RESETS = [
  ["", "Reload, unless rows could be lost"],
  ["keep_rows", "Reload by key, and keep rows that the source no longer has"],
  ["replace", "Reload, and discard rows that the source no longer has"],
  ["keep_position", "Reload nothing: accept changes, and go on from the position"],
];

function Charts({ name }) {
  const runs = useApi(url`/statistics/runs?job=${name}&limit=60`, 5000)
    .data?.items.filter(({ run }) => !isOpen(run))
    .reverse();
  return (
    runs?.length > 0 &&
    html`
      <div class="charts">
        <${RunChart} title="Duration" runs=${runs} value=${({ run }) => run.durationMs} format=${duration} />
        <${RunChart} title="Rows written" runs=${runs} value=${({ totals }) => totals.rowsWritten} format=${short} />
        <${RunChart}
          title="Rows per second"
          runs=${runs}
          value=${({ run, totals }) => perSecond(totals.rowsRead, run.durationMs)}
          format=${short}
        />
      </div>
    `
  );
}

function Definition({ job, yaml }) {
  const latest = useApi(url`/jobs/${job.name}/versions?limit=1`).data?.items[0];
  const origin = latest ? `, saved by ${latest.author} ${fromNow(latest.saved)}` : "";
  const tools = html`
    <span class="muted">Version ${job.version}${origin}</span>
    <a class="button" href=${url`/api/jobs/${job.name}/yaml`} download>Download</a>
  `;
  return html`
    <${Card} title="Job file" tools=${tools}><pre tabindex="0">${yaml}</pre><//>
  `;
}

function ResetDialog({ name, onClose }) {
  const [choice, setChoice] = useState("");
  const [tables, setTables] = useState("");
  const [report, setReport] = useState(null);
  const reset = async () => {
    const named = tables
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    setReport(
      await call("POST", url`/jobs/${name}/reset`, {
        choice: choice || undefined,
        tables: named.length ? named : undefined,
      }),
    );
    return false;
  };
  return html`
    <${Dialog}
      title="Reset ${name}"
      submit=${!report?.done && "Reset"}
      danger
      action=${useAction()}
      onSubmit=${reset}
      onClose=${onClose}
    >
      <p class="muted">No row changes now. The next run starts the tables over, each in one commit.</p>
      <${Field} label="What the next run does"><${Select} value=${choice} onValue=${setChoice} options=${RESETS} /><//>
      <${Field} label="Tables" hint="One on each line, by its name in the destination. Empty for all.">
        <textarea rows="3" value=${tables} onInput=${(event) => setTables(event.target.value)} />
      <//>
      ${
        report &&
        html`
          <p class="strong" role="status">
            ${report.done ? `${count(report.tables.length, "table")} reset.` : "Nothing was reset. Choose what happens to the rows, or mend the tables below."}
          </p>
          <pre tabindex="0">${report.tables.map((line) => `${line.table}: ${line.error?.cause ?? line.effect}\n`)}</pre>
        `
      }
    <//>
  `;
}

const DeleteDialog = ({ name, onClose }) => html`
  <${Dialog}
    title="Delete ${name}?"
    submit="Delete job"
    danger
    action=${useAction()}
    onSubmit=${() => call("DELETE", url`/jobs/${name}`).then(() => go("#/"))}
    onClose=${onClose}
  >
    <p>Its versions go, and its replication slot if it has one. The copied tables stay as they are.</p>
  <//>
`;

export function Job({ name }) {
  const saved = useApi(url`/jobs/${name}`, 10000);
  const [dialog, setDialog] = useState(null);
  const action = useAction();
  const job = saved.data?.job;
  const scheduled = job && (job.timing.continuous || job.timing.schedules.length > 0);
  const toggle = action.run(() =>
    call("POST", url`/jobs/${name}/${job.paused ? "resume" : "pause"}`).then(saved.reload),
  );
  const actions =
    job &&
    may("operator") &&
    html`
      ${
        job.version > 0 &&
        html`
          <button onClick=${() => setDialog("delete")}>Delete</button>
        `
      }
      <button onClick=${() => setDialog("reset")}>Reset</button>
      ${
        (scheduled || job.paused) &&
        html`
          <button onClick=${toggle}>${job.paused ? "Resume" : "Pause"}</button>
        `
      }
      ${
        job.version > 0 &&
        html`
          <a class="button" href=${url`#/edit/${name}`}>Edit</a>
        `
      }
      <button class="primary" onClick=${action.run(() => startRun(name))}>Run now</button>
    `;
  const above =
    job &&
    `${job.source ? `${job.source} → ${job.destination}` : "From job-service's folder"} · Next run: ${nextRun(job).toLowerCase()}`;
  const close = () => setDialog(null);
  return html`
    <${Page}
      title=${name}
      above=${above}
      badge=${
        job?.paused &&
        html`
          <${Badge} status="waiting">paused<//>
        `
      }
      actions=${actions}
    >
      <${Problem} problem=${action.error} />
      <${Loaded} from=${saved}>
        ${(data) => html`
          <${Charts} name=${name} />
          <${RunList} title="Runs" job=${name} />
          <${Standings} title="Tables" job=${name} />
          ${
            data.yaml &&
            html`
              <${Definition} key=${data.job.version} ...${data} />
            `
          }
        `}
      <//>
      ${
        dialog === "reset" &&
        html`
          <${ResetDialog} name=${name} onClose=${close} />
        `
      }
      ${
        dialog === "delete" &&
        html`
          <${DeleteDialog} name=${name} onClose=${close} />
        `
      }
    <//>
  `;
}
