import { html, useEffect, useRef, useState } from "./library.js";
import { useApi } from "./api.js";
import { dateTime, fromNow } from "./format.js";

export function Page({ title, above, badge, actions, children }) {
  const heading = useRef();
  // Tells a screen reader, and the Tab key, that this is a new page.
  useEffect(() => heading.current.focus({ preventScroll: true }), []);
  useEffect(() => {
    document.title = `${title} · Lakeferry`;
  }, [title]);
  return html`
    <header class="page">
      <div>
        ${
          above &&
          html`
            <p class="muted">${above}</p>
          `
        }
        <div class="row">
          <h1 tabindex="-1" ref=${heading}>${title}</h1>
          ${badge}
        </div>
      </div>
      <div class="row">${actions}</div>
    </header>
    ${children}
  `;
}

export const Card = ({ title, tools, children }) => html`
  <section class="card">
    ${
      (title || tools) &&
      html`
        <header>
          <h2>${title}</h2>
          <div class="row">${tools}</div>
        </header>
      `
    }
    ${children}
  </section>
`;

export const Badge = ({ status, children }) => html`
  <span class="badge ${status}">${children ?? status}</span>
`;

export const Tile = ({ label, value, note, tone = "" }) => html`
  <div class="tile ${tone}">
    <span class="muted">${label}</span>
    <strong>${value}</strong>
    <span class="muted">${note}</span>
  </div>
`;

export const Time = ({ at, otherwise = "–" }) =>
  at
    ? html`
        <time datetime=${at} title=${dateTime(at)}>${fromNow(at)}</time>
      `
    : otherwise;

export const Empty = ({ title, children }) => html`
  <div class="empty">
    <strong>${title}</strong>
    <div>${children}</div>
  </div>
`;

export const Problem = ({ problem }) =>
  problem &&
  html`
    <div class="problem" role="alert">
      <strong>${problem.cause ?? String(problem)}${problem.detail && ` (${problem.detail})`}</strong>
      <span>${problem.remedy}</span>
      ${
        problem.place &&
        html`
          <span class="muted">${problem.place}</span>
        `
      }
    </div>
  `;

/** Shows what useApi has: a failure, the wait, or its data through the child function. */
export const Loaded = ({ from, children }) => html`
  <${Problem} problem=${from.error} />
  ${
    from.data
      ? children(from.data)
      : !from.error &&
        html`
          <div class="empty" role="status">Loading…</div>
        `
  }
`;

/** A heading that ends in # is of a column of numbers. */
export const Table = ({ columns, children }) => html`
  <div class="scroll">
    <table>
      <thead>
        <tr>
          ${columns.map(
            (name) => html`
              <th scope="col" class=${name.endsWith("#") ? "number" : ""}>${name.replace("#", "")}</th>
            `,
          )}
        </tr>
      </thead>
      <tbody>${children}</tbody>
    </table>
  </div>
`;

export const Field = ({ label, hint, children }) => html`
  <label class="field">
    <span>${label}</span>
    ${children}${
      hint &&
      html`
        <small class="muted">${hint}</small>
      `
    }
  </label>
`;

export const Input = ({ value, onValue, ...rest }) => html`
  <input
    autocomplete="off"
    spellcheck=${false}
    value=${value ?? ""}
    onInput=${(event) => onValue(event.target.value)}
    ...${rest}
  />
`;

export const Search = ({ label, ...rest }) => html`
  <${Input} type="search" placeholder=${label} aria-label=${label} ...${rest} />
`;

/** An option is a value, or a value and its label. A value that is not among them is added. */
export function Select({ value = "", onValue, options, ...rest }) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const all = pairs.some(([known]) => known === value) ? pairs : [[value, value], ...pairs];
  return html`
    <select value=${value} onChange=${(event) => onValue(event.target.value)} ...${rest}>
      ${all.map(
        ([option, label]) => html`
          <option key=${option} value=${option}>${label}</option>
        `,
      )}
    </select>
  `;
}

export const Chips = ({ label, value, onValue, options }) => html`
  <div class="chips" role="group" aria-label=${label}>
    ${options.map(
      ([option, text]) => html`
        <button type="button" aria-pressed=${option === value} onClick=${() => onValue(option)}>${text}</button>
      `,
    )}
  </div>
`;

export const Pager = ({ onPrevious, onNext, children }) =>
  (onPrevious || onNext) &&
  html`
    <footer class="row">
      <span class="muted grow">${children}</span>
      <button type="button" disabled=${!onPrevious} onClick=${onPrevious}>Previous</button>
      <button type="button" disabled=${!onNext} onClick=${onNext}>Next page</button>
    </footer>
  `;

/** Pages through a list of the API, from its start whenever the path changes. */
export function usePages(path, pauseMs) {
  const [trail, setTrail] = useState({ path, cursors: [] });
  const cursors = trail.path === path ? trail.cursors : [];
  const page = useApi(`${path}&after=${encodeURIComponent(cursors.at(-1) ?? "")}`, pauseMs);
  const move = (next) => () => setTrail({ path, cursors: next });
  const next = page.data?.next;
  const pager = html`
    <${Pager}
      onPrevious=${cursors.length ? move(cursors.slice(0, -1)) : null}
      onNext=${next && next !== cursors.at(-1) ? move([...cursors, next]) : null}
    >
      Page ${cursors.length + 1}
    <//>
  `;
  return { ...page, pager };
}

/** Pages through a list that is at hand. */
export function useSlice(items, size) {
  const [wanted, setStart] = useState(0);
  const start = wanted < items.length ? wanted : 0;
  const end = Math.min(items.length, start + size);
  const pager = html`
    <${Pager}
      onPrevious=${start ? () => setStart(start - size) : null}
      onNext=${end < items.length ? () => setStart(end) : null}
    >
      ${start + 1} to ${end} of ${items.length}
    <//>
  `;
  return { items: items.slice(start, end), pager };
}

/** A modal form. The action is from useAction. */
export function Dialog({ title, submit, danger, action, onSubmit, onClose, children }) {
  const dialog = useRef();
  useEffect(() => {
    dialog.current.addEventListener("close", onClose);
    dialog.current.showModal();
  }, []);
  return html`
    <dialog ref=${dialog} aria-label=${title}>
      <form onSubmit=${action.run(async () => (await onSubmit()) === false || dialog.current.close())}>
        <h2>${title}</h2>
        ${children}
        <${Problem} problem=${action.error} />
        <div class="row end">
          <button type="button" onClick=${() => dialog.current.close()}>Close</button>
          ${
            submit &&
            html`
              <button class=${danger ? "danger" : "primary"} aria-busy=${action.busy}>${submit}</button>
            `
          }
        </div>
      </form>
    </dialog>
  `;
}
