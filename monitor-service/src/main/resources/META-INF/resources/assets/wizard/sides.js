import { html, useState } from "../library.js";
import { may, useApi } from "../api.js";
import { Card, Empty, Field, Input, Loaded } from "../parts.js";
import { ConnectionDialog } from "../pages/connections.js";
import { changed, isFolder } from "./entries.js";

function Side({ side, title, job, edit }) {
  const connections = useApi("/connections");
  const [adding, setAdding] = useState(false);
  const chosen = connections.data?.items.find(({ name }) => name === job[side]?.connection);
  const choose = (connection) => edit((before) => ({ ...before, [side]: { connection: connection.name } }));
  const close = () => {
    setAdding(false);
    connections.reload();
  };
  const option = (connection) => html`
    <label key=${connection.name} class="choice">
      <input type="radio" name=${side} checked=${connection === chosen} onChange=${() => choose(connection)} />
      <span>
        <strong>${connection.name}</strong>
        <small class="muted">${connection.url}</small>
      </span>
    </label>
  `;
  return html`
    <${Card}
      title=${title}
      tools=${
        may("admin") &&
        html`
          <button onClick=${() => setAdding(true)}>New connection</button>
        `
      }
    >
      <${Loaded} from=${connections}>
        ${({ items }) =>
          items.length
            ? html`
                <div class="choices" role="radiogroup" aria-label=${title}>${items.map(option)}</div>
              `
            : html`
                <${Empty} title="There are no connections yet">
                  ${may("admin") ? "Choose New connection to add one." : "Ask an admin to add one."}
                <//>
              `}
      <//>
      ${
        chosen &&
        isFolder(chosen) &&
        html`
          <div class="body">
            <${Field} label="Folder" hint="Optional: a folder inside the connection's.">
              <${Input}
                value=${job[side].path}
                onValue=${(path) => edit((before) => ({ ...before, [side]: changed(before[side], { path }) }))}
              />
            <//>
          </div>
        `
      }
      ${
        adding &&
        html`
          <${ConnectionDialog} taken=${connections.data?.items ?? []} onSaved=${choose} onClose=${close} />
        `
      }
    <//>
  `;
}

export const Source = (properties) => html`
  <${Side} side="source" title="Where does the data come from?" ...${properties} />
`;
export const Destination = (properties) => html`
  <${Side} side="destination" title="Where does it go?" ...${properties} />
`;
