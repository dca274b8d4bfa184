import { html, useEffect, useState } from "../library.js";
import { count, includes } from "../format.js";
import { Card, Empty, Input, Problem, Search, Select, Table, useSlice } from "../parts.js";
import {
  changed,
  columnsOf,
  isQuery,
  hasColumns,
  readsOf,
  label,
  lacksWatermark,
  listOf,
  readOf,
  ruleOf,
  setting,
  withRead,
  withRule,
  withSuggestion,
  withWrite,
} from "./entries.js";

const TABLES_AT_ONCE = 50;
const QUERIES_AT_ONCE = 4;
const TYPES = [
  "string",
  "boolean",
  "byte",
  "short",
  "integer",
  "long",
  "float",
  "double",
  "decimal(18,2)",
  "date",
  "timestamp",
  "timestamp_ntz",
  "binary",
];
const WRITES = {
  // Spelling "overwrite" out is the consent to replace rows of other writers.
  full: [["", "overwrite"], ["overwrite", "overwrite, even others' rows"], "append", "merge", "history"],
  watermark: [["", "append (default)"], "append", "merge", "history"],
  cdc: [["", "merge (default)"], "merge", "append", "history"],
};

function useColumns(job, entry, wanted) {
  const [state, setState] = useState({});
  useEffect(() => {
    if (wanted && hasColumns(entry))
      columnsOf(job, entry).then(
        (columns) => setState({ columns }),
        (error) => setState({ error }),
      );
  }, [wanted]);
  return state;
}

function Columns({ job, entry, columns, keyed, onChange }) {
  const [search, setSearch] = useState("");
  const { items, pager } = useSlice(
    columns.filter(({ name }) => includes(name, search)),
    30,
  );
  const typedKey = listOf(setting(job, entry, "key")).map((name) => name.toLowerCase());
  const key = columns
    .filter((column) => (typedKey.length ? typedKey.includes(column.name.toLowerCase()) : column.key))
    .map(({ name }) => name);
  const toggleKey = (name) => {
    const next = key.includes(name) ? key.filter((other) => other !== name) : [...key, name];
    onChange(
      changed(entry, {
        key: next,
        write: entry.write ?? (readOf(job, entry) === "watermark" && !job.defaults?.write ? "append" : undefined),
      }),
    );
  };
  const row = ({ name, sourceType, type }) => {
    const rule = ruleOf(job, entry, name);
    const set = (changes) => onChange(withRule(job, entry, name, changes));
    return html`
      <tr key=${name}>
        <td>
          <label class="row">
            <input
              type="checkbox"
              checked=${!rule.skip}
              aria-label="Copy ${name}"
              onChange=${() => set({ skip: !rule.skip })}
            />
            <span>${name}</span>
          </label>
        </td>
        <td class="muted">${sourceType}</td>
        <td>
          <${Input}
            aria-label="Name of ${name}"
            disabled=${rule.skip}
            placeholder=${name}
            value=${rule.as}
            onValue=${(as) => set({ as })}
          />
        </td>
        <td>
          <${Input}
            aria-label="Type of ${name}"
            disabled=${rule.skip}
            placeholder=${type}
            list="types"
            value=${rule.type}
            onValue=${(cast) => set({ type: cast })}
          />
        </td>
        <td>
          <input
            type="checkbox"
            aria-label="${name} is in the key"
            disabled=${!keyed}
            checked=${key.includes(name)}
            onChange=${() => toggleKey(name)}
          />
        </td>
      </tr>
    `;
  };
  return html`
    <${Card}
      title=${count(columns.length, "column")}
      tools=${html`
        <${Search} label="Find a column" value=${search} onValue=${setSearch} />
      `}
    >
      <${Table} columns=${["Copy", "Source type", "Name in the destination", "Type", "Key"]}>${items.map(row)}<//>
      ${pager}
    <//>
  `;
}

function Entry({ job, entry, fromFolder, onChange }) {
  const [open, setOpen] = useState(false);
  const name = label(entry);
  const read = readOf(job, entry);
  const write = setting(job, entry, "write") ?? "";
  const keyed = /merge|history/i.test(write) || (read === "cdc" && !write);
  const { columns, error } = useColumns(job, entry, open || read !== "full" || keyed);
  const key = listOf(
    setting(job, entry, "key") ?? columns?.filter((column) => column.key).map((column) => column.name),
  );
  const watermark = {
    "aria-label": `Watermark of ${name}`,
    value: setting(job, entry, "watermark"),
    onValue: (column) => onChange(changed(entry, { watermark: column })),
  };
  return html`
    <tr class=${open ? "opened" : ""}>
      <td>
        ${
          !hasColumns(entry)
            ? name
            : html`
                <button class="disclose" aria-expanded=${open} onClick=${() => setOpen(!open)}>${name}</button>
              `
        }
      </td>
      <td>
        <${Input}
          aria-label="Destination of ${name}"
          placeholder=${entry.from}
          value=${entry.to}
          onValue=${(to) => onChange(changed(entry, { to }))}
        />
      </td>
      <td>
        <${Select}
          aria-label="Read mode of ${name}"
          value=${read}
          options=${readsOf(entry, fromFolder)}
          onValue=${(mode) => onChange(withRead(job, entry, mode))}
        />
      </td>
      <td>
        ${
          read === "watermark" &&
          (columns
            ? html`
                <${Select} options=${columns.map((column) => column.name)} ...${watermark} />
              `
            : html`
                <${Input} ...${watermark} />
              `)
        }
      </td>
      <td>
        <${Select}
          aria-label="Write mode of ${name}"
          value=${write}
          options=${WRITES[read] ?? WRITES.watermark}
          onValue=${(mode) => onChange(withWrite(job, entry, mode))}
        />
      </td>
      <td>
        ${
          keyed &&
          (key.join(", ") ||
            (columns &&
              html`
                <span class="bad">Open the table to choose one</span>
              `))
        }
      </td>
    </tr>
    ${
      open &&
      html`
        <tr class="more">
          <td colspan="6">
            <${Problem} problem=${error} />
            ${
              columns
                ? html`
                    <${Columns}
                      job=${job}
                      entry=${entry}
                      columns=${columns}
                      keyed=${keyed || read !== "full"}
                      onChange=${onChange}
                    />
                  `
                : !error && "Loading…"
            }
          </td>
        </tr>
      `
    }
  `;
}

/** Fills in the watermarks that are missing, a few tables at a time. Returns what to tell the user about that. */
function useSuggestions(job, editTables) {
  const [unread, setUnread] = useState([]);
  const [unfit, setUnfit] = useState([]);
  // Each table is tried once, so that the user can then choose a column that was passed over.
  const waiting = listOf(job.tables).filter(
    (entry) => lacksWatermark(job, entry) && ![...unread, ...unfit].includes(label(entry)),
  );
  const batch = [
    ...waiting.filter((entry) => !isQuery(entry)).slice(0, TABLES_AT_ONCE),
    ...waiting.filter(isQuery).slice(0, QUERIES_AT_ONCE),
  ];
  useEffect(() => {
    let current = true;
    Promise.all(batch.map((entry) => columnsOf(job, entry).catch(() => null))).then((lists) => {
      if (!current || !batch.length) return;
      const found = new Map(batch.map((entry, index) => [label(entry), lists[index]]));
      const suggest = (entry) =>
        found.get(label(entry)) && lacksWatermark(job, entry)
          ? withSuggestion(job, entry, found.get(label(entry)))
          : entry;
      setUnread([...unread, ...batch.map(label).filter((name) => !found.get(name))]);
      setUnfit([...unfit, ...batch.filter((entry) => readOf(job, suggest(entry)) === "full").map(label)]);
      editTables((entries) => entries.map(suggest));
    });
    return () => {
      current = false;
    };
  }, [JSON.stringify(batch.map(label))]);
  const some = (names) => names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
  return [
    waiting.length > 0 && `Looking for the watermarks of ${count(waiting.length, "table")}… `,
    unfit.length > 0 && `Copied in full, as no column seems to rise: ${some(unfit)}. `,
    unread.length > 0 && `The columns could not be read of: ${some(unread)}. `,
  ];
}

export function Mapping({ job, editTables, fromFolder }) {
  const [search, setSearch] = useState("");
  const news = useSuggestions(job, editTables);
  const { items, pager } = useSlice(
    [...listOf(job.tables).entries()].filter(([, entry]) => includes(label(entry), search)),
    10,
  );
  const replace = (index) => (entry) =>
    editTables((entries) => entries.map((other, position) => (position === index ? entry : other)));
  return html`
    <${Card}
      title="Names, types and write modes"
      tools=${html`
        <${Search} label="Find a table" value=${search} onValue=${setSearch} />
      `}
    >
      <p class="body muted" role="status">
        ${news}Open a table to rename, cast or skip its columns. An append takes new rows only; a merge also takes edits
        that raise the watermark.
      </p>
      ${
        items.length
          ? html`
              <${Table} columns=${["Source", "Destination", "Read", "Watermark", "Write", "Key"]}>
                ${items.map(
                  ([index, entry]) => html`
                    <${Entry}
                      key=${index}
                      job=${job}
                      entry=${entry}
                      fromFolder=${fromFolder}
                      onChange=${replace(index)}
                    />
                  `,
                )}
              <//>
            `
          : html`
              <${Empty}
                title=${job.tablesFrom ? "The job's list gives each table's settings" : "No table has that name"}
              />
            `
      }
      ${pager}
      <datalist id="types">
        ${TYPES.map(
          (type) => html`
            <option value=${type}></option>
          `,
        )}
      </datalist>
    <//>
  `;
}
