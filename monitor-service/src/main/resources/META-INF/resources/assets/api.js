import { useEffect, useState } from "./library.js";

const ROLES = ["viewer", "operator", "admin"];

/** Who is signed in. */
export const session = { caller: null };

export const may = (role) => ROLES.indexOf(session.caller?.role) >= ROLES.indexOf(role);

/** A template tag that encodes each value as one part of a URL. */
export const url = (parts, ...values) =>
  parts.reduce((done, part, index) => done + encodeURIComponent(values[index - 1] ?? "") + part);

/** Rejects with a problem: place, cause, remedy, and perhaps detail. */
export async function call(method, path, body, headers = {}) {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { "X-Lakeferry": "dashboard", "Content-Type": "application/json", ...headers },
    body: body === undefined ? undefined : JSON.stringify(body),
  }).catch(() => Promise.reject({ cause: "the server does not answer", remedy: "Check that it is running." }));
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  if (response.status === 401 && session.caller) dispatchEvent(new Event("signed-out"));
  throw {
    status: response.status,
    place: reply?.place,
    cause: reply?.detail ?? `the server answered with status ${response.status}`,
    remedy: reply?.remedy,
    detail: reply?.values,
  };
}

export const get = (path) => call("GET", path);

/** Loads a path, unless it is null, and again after each pause while the page is in view. Old data stays until new comes. */
export function useApi(path, pauseMs = 0) {
  const [state, setState] = useState({});
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    let current = true;
    let timer;
    const load = async (wanted) => {
      if (wanted) {
        const result = await get(path).then(
          (data) => ({ data, error: null }),
          (error) => ({ error }),
        );
        if (current) setState((before) => ({ data: before.data, ...result }));
      }
      if (current && pauseMs) timer = setTimeout(() => load(!document.hidden), pauseMs);
    };
    if (path) load(true);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [path, pauseMs, turn]);
  return { ...state, reload: () => setTurn((before) => before + 1) };
}

/** Runs what a button does, one thing at a time, and keeps its failure. */
export function useAction() {
  const [state, setState] = useState({});
  const run = (work) => async (event) => {
    event?.preventDefault();
    if (state.busy) return;
    setState({ busy: true });
    try {
      setState({ result: await work() });
    } catch (error) {
      setState({ error });
    }
  };
  return { ...state, run };
}

export const go = (hash) => location.assign(hash);

export const startRun = async (job) => go(url`#/runs/${(await call("POST", "/runs", { job })).id}`);
