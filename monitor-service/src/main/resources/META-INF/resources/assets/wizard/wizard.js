import { html, useEffect, useState } from "../library.js";
import { go, url, useApi } from "../api.js";
import { Loaded, Page } from "../parts.js";
import { Data } from "./data.js";
import { Destination, Source } from "./sides.js";
import { forgetColumns, isFolder, listOf } from "./entries.js";
import { Mapping } from "./mapping.js";
import { Mode } from "./mode.js";
import { Review } from "./review.js";

const STEPS = [
  { name: "source", title: "Source", view: Source, lacks: (job) => !job.source && "Choose a source." },
  {
    name: "data",
    title: "Data",
    view: Data,
    lacks: (job) => !job.tablesFrom && !listOf(job.tables).length && "Choose a table, or add a query.",
  },
  {
    name: "destination",
    title: "Destination",
    view: Destination,
    lacks: (job) => !job.destination && "Choose a destination.",
  },
  { name: "mode", title: "Mode", view: Mode },
  { name: "mapping", title: "Mapping", view: Mapping },
  { name: "review", title: "Review", view: Review },
];

/** The draft outlives a reload of the page. One of an older version of the job is kept, and is refused as a conflict. */
function useDraft(name, saved) {
  const key = `draft:${name ?? ""}`;
  const fresh = { job: saved?.definition ?? {}, version: saved?.job.version };
  const [draft, setDraft] = useState(() => JSON.parse(sessionStorage.getItem(key)) ?? fresh);
  const edit = (change) =>
    setDraft((before) => {
      const after = { ...before, job: change(before.job) };
      sessionStorage.setItem(key, JSON.stringify(after));
      return after;
    });
  return { ...draft, edit, forget: () => sessionStorage.removeItem(key) };
}

function Steps({ name, step, saved }) {
  const draft = useDraft(name, saved);
  const { job, edit } = draft;
  useEffect(forgetColumns, []);
  const source = useApi(step && step !== "source" ? "/connections" : null).data?.items.find(
    (known) => known.name === job.source?.connection,
  );
  const reachable = STEPS.findIndex((candidate, index) => candidate.lacks?.(job) || index === STEPS.length - 1);
  const index = Math.min(
    reachable,
    Math.max(
      0,
      STEPS.findIndex((candidate) => candidate.name === step),
    ),
  );
  const link = (position) => (name ? url`#/edit/${name}/${STEPS[position].name}` : `#/new/${STEPS[position].name}`);
  const lack = STEPS[index].lacks?.(job);
  const editTables = (change) =>
    edit((before) => (before.tablesFrom ? before : { ...before, tables: change(listOf(before.tables), before) }));
  const discard = () => {
    draft.forget();
    go(name ? url`#/jobs/${name}` : "#/");
  };
  const back =
    index > 0 &&
    html`
      <a class="button" href=${link(index - 1)}>Back</a>
    `;
  return html`
    <${Page}
      key=${index}
      title=${name ? `Edit ${name}` : "New job"}
      actions=${html`
        <button onClick=${discard}>Discard ${name ? "changes" : "draft"}</button>
      `}
    >
      <ol class="steps">
        ${STEPS.map(
          ({ title }, position) => html`
            <li>
              <a
                href=${position <= reachable ? link(position) : null}
                aria-current=${position === index ? "step" : null}
              >
                ${title}
              </a>
            </li>
          `,
        )}
      </ol>
      <${STEPS[index].view}
        job=${job}
        edit=${edit}
        editTables=${editTables}
        draft=${draft}
        back=${back}
        fromFolder=${Boolean(source) && isFolder(source)}
      />
      ${
        index < STEPS.length - 1 &&
        html`
          <div class="row end">
            <span class="muted">${lack}</span>
            ${back}
            <button class="primary" disabled=${Boolean(lack)} onClick=${() => go(link(index + 1))}>Next</button>
          </div>
        `
      }
    <//>
  `;
}

/** Makes a job or, given a name, edits it. */
export function Wizard({ name, step }) {
  const saved = useApi(name ? url`/jobs/${name}` : null);
  return name
    ? html`
        <${Loaded} from=${saved}>
          ${(data) => html`
            <${Steps} name=${name} step=${step} saved=${data} />
          `}
        <//>
      `
    : html`
        <${Steps} step=${step} />
      `;
}
