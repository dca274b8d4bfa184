// The entries under a job's "tables". The wizard edits the job file itself, and changes only the keys that it is asked to,
// so that untouched tables keep their positions, and settings that it has no field for stay.
import { call, url } from "../api.js";

const WATERMARK_KEYS = ["watermark", "lookback", "startFrom"];
const KEYED_KEYS = ["deleteMissing", "deleteFlag", "deletionVectors"];
const CHANGED = /modif|updat|chang|edit|last/i;
const CREATED = /creat|insert|load/i;
const columnLists = new Map();
let batch = null;

/** In a job file, one item counts as a list of one. */
export const listOf = (value) => (value === undefined ? [] : [value].flat());

/** A copy with these keys set, or removed if their value is empty. */
export function changed(object, changes) {
  const isEmpty = (value) =>
    value === undefined || value === "" || value === false || (typeof value === "object" && !Object.keys(value).length);
  return Object.fromEntries(
    Object.entries({ ...object, ...changes }).filter(
      ([key, value]) => !(Object.hasOwn(changes, key) && isEmpty(value)),
    ),
  );
}

const without = (keys) => Object.fromEntries(keys.map((key) => [key, undefined]));

export const isQuery = (entry) => entry.query !== undefined;
export const isFiles = (entry) => entry.path !== undefined;
export const isWildcard = (entry) => entry.from?.replace(/"[^"]*"/g, "").includes("*");
export const label = (entry) => entry.from ?? `${entry.to ?? ""} (${isQuery(entry) ? "query" : "files"})`;
export const hasColumns = (entry) => !isWildcard(entry) && !isFiles(entry);
export const isFolder = (connection) => !/^(jdbc:|\$\{)/.test(connection.url);

export function readsOf(entry, fromFolder) {
  if (fromFolder) return ["full", "newFiles"];
  return isQuery(entry) ? ["full", "watermark"] : ["full", "watermark", "cdc"];
}

export const setting = (job, entry, key) => entry[key] ?? job.defaults?.[key];
export const readOf = (job, entry) =>
  (setting(job, entry, "read") ?? "full").toLowerCase().replace("newfiles", "newFiles");

/** The tables that are asked for in one turn of the page share a request. */
function describe(connection, table) {
  if (!batch) {
    const tables = [];
    const send = () => {
      batch = null;
      return call("POST", url`/connections/${connection}/columns`, { tables });
    };
    batch = { tables, reply: Promise.resolve().then(send) };
  }
  const index = batch.tables.push(table) - 1;
  return batch.reply.then(({ items }) => (items[index].error ? Promise.reject(items[index].error) : items[index]));
}

export function columnsOf(job, entry) {
  const { connection } = job.source;
  const key = JSON.stringify([connection, entry.from, entry.query]);
  if (!columnLists.has(key)) {
    const sample = isQuery(entry)
      ? call("POST", url`/connections/${connection}/preview`, { query: entry.query, rows: 0 })
      : describe(connection, entry.from);
    const columns = sample.then((found) => found.columns);
    columnLists.set(key, columns);
    columns.catch(() => columnLists.delete(key));
  }
  return columnLists.get(key);
}

export const forgetColumns = () => columnLists.clear();

/** Drops the settings that the new mode would refuse. */
export function withWrite(job, entry, write) {
  const keyed = write === "merge" || write === "history";
  const unused = [
    ...(keyed ? [] : KEYED_KEYS),
    ...(write === "history" ? ["deleteFlag"] : []),
    ...(!keyed && readOf(job, entry) === "full" ? ["key"] : []),
  ];
  return changed(entry, { ...without(unused), write });
}

export function withRead(job, entry, read) {
  if (read === readOf(job, entry)) return entry;
  const inherited = read === (job.defaults?.read ?? "full");
  const unused = [...WATERMARK_KEYS, ...KEYED_KEYS, "write", ...(read === "full" ? ["key", "typeWidening"] : [])];
  return changed(entry, { ...without(unused), read: inherited ? undefined : read });
}

export const lacksWatermark = (job, entry) =>
  readOf(job, entry) === "watermark" && !setting(job, entry, "watermark") && hasColumns(entry);

/** A column that tells of changes is best, and merges if there is a key. One that only tells of new rows appends. */
export function withSuggestion(job, entry, columns) {
  const key = columns.filter((column) => column.key);
  const isTime = (column) => /^(timestamp|date)/.test(column.type);
  const versioned =
    columns.find((column) => /^(rowversion|timestamp)$/i.test(column.sourceType) && !isTime(column)) ??
    columns.find((column) => isTime(column) && CHANGED.test(column.name));
  const rising =
    (key.length === 1 && /^(short|integer|long)$/.test(key[0].type) ? key[0] : undefined) ??
    columns.find((column) => isTime(column) && CREATED.test(column.name));
  if (!versioned && !rising) return withRead(job, entry, "full");
  return changed(entry, {
    watermark: (versioned ?? rising).name,
    write: entry.write ?? (versioned && key.length ? "merge" : "append"),
  });
}

/** "columns" is either rules by name, or a list of the wanted columns, each with or without a rule. */
function rulesOf(job, entry) {
  const columns = setting(job, entry, "columns") ?? {};
  const rules = new Map(
    listOf(columns).flatMap((item) => (typeof item === "string" ? [[item, {}]] : Object.entries(item))),
  );
  const nameOf = (column) =>
    rules.has(column)
      ? column
      : ([...rules.keys()].find((typed) => typed.toLowerCase() === column.toLowerCase()) ?? column);
  return { rules, nameOf, listed: typeof columns === "string" || Array.isArray(columns) };
}

export function ruleOf(job, entry, column) {
  const { rules, nameOf, listed } = rulesOf(job, entry);
  const rule = rules.get(nameOf(column)) ?? { skip: listed };
  return { ...rule, skip: /^(true|yes|on)$/i.test(rule.skip) };
}

export function withRule(job, entry, column, changes) {
  const { rules, nameOf, listed } = rulesOf(job, entry);
  const rule = changes.skip
    ? { skip: "true" }
    : changed(rules.get(nameOf(column)) ?? {}, { ...changes, skip: undefined });
  const plain = (candidate) => !Object.keys(candidate).length;
  if (listed ? changes.skip : plain(rule)) rules.delete(nameOf(column));
  else rules.set(nameOf(column), rule);
  return changed(entry, {
    columns: listed
      ? [...rules].map(([name, kept]) => (plain(kept) ? name : { [name]: kept }))
      : Object.fromEntries(rules),
  });
}
