import { html, useState } from "../library.js";
import { call, may, url, useAction, useApi } from "../api.js";
import { count, includes, number } from "../format.js";
import { Card, Empty, Field, Input, Loaded, Problem, Search, Table, useSlice } from "../parts.js";
import { columnsOf, isFiles, isQuery, isWildcard, listOf } from "./entries.js";

const changeAt = (index, changes) => (entries) =>
  entries.map((entry, position) => (position === index ? { ...entry, ...changes } : entry));
const removeAt = (index) => (entries) => entries.filter((_, position) => position !== index);

function Sample({ columns, rows, estimatedRows }) {
  const [search, setSearch] = useState("");
  const shown = [...columns.entries()].filter(([, column]) => includes(column.name, search));
  const cell = (value) => html`
    <td class="tight ${value === null ? "muted" : ""}">${value ?? "NULL"}</td>
  `;
  return html`
    <div class="body row">
      <span class="muted grow">
        ${count(columns.length, "column")}${estimatedRows > 0 && `, about ${count(estimatedRows, "row")}`}
      </span>
      <${Search} label="Find a column" value=${search} onValue=${setSearch} />
    </div>
    <div class="scroll sample" tabindex="0">
      <table>
        <thead>
          <tr>
            ${shown.map(
              ([, column]) => html`
                <th scope="col">
                  ${column.name}
                  <small>${column.sourceType}${column.key && ", key"}</small>
                </th>
              `,
            )}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) => html`
              <tr>${shown.map(([index]) => cell(row[index]))}</tr>
            `,
          )}
        </tbody>
      </table>
      ${
        !rows.length &&
        html`
          <${Empty} title=${may("admin") ? "There are no rows" : "Only admins see rows"} />
        `
      }
    </div>
  `;
}

function Tables({ job, editTables, onPreview }) {
  const [search, setSearch] = useState("");
  const listed = useApi(url`/connections/${job.source.connection}/tables`);
  const chosen = new Set(listOf(job.tables).flatMap((entry) => entry.from ?? []));
  // Wildcards, and names that the source spells otherwise or lacks, stay in view so that they can be dropped.
  const [typed] = useState([...chosen]);
  const known = new Set(listed.data?.items);
  const matches = [...typed.filter((name) => !known.has(name)), ...known].filter((name) => includes(name, search));
  const { items, pager } = useSlice(matches, 12);
  const choose = (names, wanted) =>
    editTables((entries) =>
      wanted
        ? [...entries, ...names.filter((name) => !chosen.has(name)).map((from) => ({ from }))]
        : entries.filter((entry) => !names.includes(entry.from)),
    );
  const all = matches.length > 0 && matches.every((name) => chosen.has(name));
  const box = (names, checked, text) => html`
    <label class="row">
      <input type="checkbox" checked=${checked} onChange=${() => choose(names, !checked)} />
      <span>${text}</span>
    </label>
  `;
  return html`
    <${Card}
      title="Tables: ${number(chosen.size)} chosen"
      tools=${html`
        <${Search} label="Find a table" value=${search} onValue=${setSearch} />
      `}
    >
      <${Loaded} from=${listed}>
        ${() =>
          items.length
            ? html`
                <${Table} columns=${[]}>
                  <tr>
                    <td colspan="2" class="muted">
                      ${box(matches, all, `All ${number(matches.length)}${search ? " that match" : ""}`)}
                    </td>
                  </tr>
                  ${items.map(
                    (name) => html`
                      <tr key=${name}>
                        <td>${box([name], chosen.has(name), name)}</td>
                        <td class="number">
                          ${
                            !isWildcard({ from: name }) &&
                            html`
                              <button
                                class="quiet"
                                aria-label="Preview ${name}"
                                onClick=${onPreview(name, { table: name })}
                              >
                                Preview
                              </button>
                            `
                          }
                        </td>
                      </tr>
                    `,
                  )}
                <//>
              `
            : html`
                <${Empty} title=${search ? "No table has that name" : "The source has no tables"} />
              `}
      <//>
      ${pager}
    <//>
  `;
}

function Queries({ job, editTables, onPreview }) {
  const admin = may("admin");
  const change = (index, changes) => editTables(changeAt(index, changes));
  const query = (entry, index) =>
    isQuery(entry) &&
    html`
      <div class="body query">
        <${Field} label="SQL">
          <textarea
            rows="3"
            spellcheck=${false}
            readonly=${!admin}
            value=${entry.query}
            onInput=${(event) => change(index, { query: event.target.value })}
          />
        <//>
        <div class="row bottom">
          <${Field} label="Destination table">
            <${Input} value=${entry.to} onValue=${(to) => change(index, { to })} />
          <//>
          <span class="grow"></span>
          ${
            admin &&
            html`
              <button onClick=${onPreview(entry.to || "the query", { query: entry.query })}>Preview query</button>
            `
          }
          <button onClick=${() => editTables(removeAt(index))}>Remove</button>
        </div>
      </div>
    `;
  const add = () =>
    editTables((entries) => [...entries, { query: "", to: `query_${entries.filter(isQuery).length + 1}` }]);
  return html`
    <${Card}
      title="Queries"
      tools=${
        admin
          ? html`
              <button onClick=${add}>Add a query</button>
            `
          : html`
              <span class="muted">Only admins write SQL</span>
            `
      }
    >
      ${listOf(job.tables).map(query)}
    <//>
  `;
}

function Files({ job, editTables }) {
  const files = (entry, index) =>
    isFiles(entry) &&
    html`
      <div class="body fields">
        <${Field} label="Path">
          <${Input}
            placeholder="sales/*.csv"
            value=${entry.path}
            onValue=${(path) => editTables(changeAt(index, { path }))}
          />
        <//>
        <${Field} label="Destination table">
          <${Input} value=${entry.to} onValue=${(to) => editTables(changeAt(index, { to }))} />
        <//>
        <button onClick=${() => editTables(removeAt(index))}>Remove</button>
      </div>
    `;
  const add = () =>
    editTables((entries) => [...entries, { path: "", to: `files_${entries.filter(isFiles).length + 1}` }]);
  return html`
    <${Card}
      title="CSV, JSON Lines or Parquet files"
      tools=${html`
        <button onClick=${add}>Add files</button>
      `}
    >
      ${listOf(job.tables).map(files)}
    <//>
  `;
}

export function Data(properties) {
  const preview = useAction();
  const { connection } = properties.job.source;
  const sample = (wanted) =>
    may("admin")
      ? call("POST", url`/connections/${connection}/preview`, wanted)
      : columnsOf(properties.job, { from: wanted.table }).then((columns) => ({ columns, rows: [] }));
  const onPreview = (title, wanted) => preview.run(async () => ({ title, sample: await sample(wanted) }));
  if (properties.job.tablesFrom) {
    return html`
      <${Card}>
        <${Empty} title="This job reads its tables from a list">
          Change the list's rows, or tablesFrom in the job file.
        <//>
      <//>
    `;
  }
  return html`
    <div class="halves">
      <div><${Tables} ...${properties} onPreview=${onPreview} /></div>
      <div>
        <${Card} title=${preview.result ? `Preview of ${preview.result.title}` : "Preview"}>
          <${Problem} problem=${preview.error} />
          ${
            preview.result
              ? html`
                  <${Sample} ...${preview.result.sample} />
                `
              : !preview.error &&
                html`
                  <${Empty} title=${preview.busy ? "Loading…" : "Choose Preview beside a table or query"} />
                `
          }
        <//>
        <${properties.fromFolder ? Files : Queries} ...${properties} onPreview=${onPreview} />
      </div>
    </div>
  `;
}
