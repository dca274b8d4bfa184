import { html } from "../library.js";
import { Card, Empty } from "../parts.js";
import { isWildcard, listOf, readOf, readsOf, withRead } from "./entries.js";

const MODES = [
  ["full", "Full copy", "Each run reads every row, and replaces the table in one commit."],
  [
    "watermark",
    "Incremental, by watermark",
    "After the first run, only rows past a rising column are read. Deletes are not seen.",
  ],
  [
    "cdc",
    "Change data capture",
    "After the first run, inserts, updates and deletes come from the source's log, which must be switched on.",
  ],
  ["newFiles", "New files only", "After the first run, only the files that the table does not have yet are read."],
];

/** A wildcard has no column to suggest. */
const allows = (entry, read, fromFolder) =>
  readsOf(entry, fromFolder).includes(read) && !(read === "watermark" && isWildcard(entry));

export function Mode({ job, editTables, fromFolder }) {
  if (job.tablesFrom)
    return html`
      <${Card}><${Empty} title="The job's list gives each table's mode" /><//>
    `;
  const reads = new Set(listOf(job.tables).map((entry) => readOf(job, entry)));
  const choose = (read) =>
    editTables((entries) =>
      entries.map((entry) => (allows(entry, read, fromFolder) ? withRead(job, entry, read) : entry)),
    );
  return html`
    <${Card} title="How are the tables read?">
      <div class="choices" role="radiogroup" aria-label="Mode">
        ${MODES.filter(([read]) => readsOf({}, fromFolder).includes(read)).map(
          ([read, title, meaning]) => html`
            <label class="choice">
              <input
                type="radio"
                name="mode"
                checked=${reads.size === 1 && reads.has(read)}
                onChange=${() => choose(read)}
              />
              <span>
                <strong>${title}</strong>
                <small class="muted">${meaning}</small>
              </span>
            </label>
          `,
        )}
      </div>
      <p class="body muted" role="status">
        ${reads.size > 1 && `The tables have different modes (${[...reads].join(", ")}); a choice here changes all that allow it. `}The
        next step sets each table's own.
      </p>
    <//>
  `;
}
