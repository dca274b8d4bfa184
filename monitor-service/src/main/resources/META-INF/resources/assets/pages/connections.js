import { html, useState } from "../library.js";
import { call, may, url, useAction, useApi } from "../api.js";
import { Badge, Card, Dialog, Empty, Field, Input, Loaded, Page, Problem, Table } from "../parts.js";

const EXAMPLES = [
  "jdbc:postgresql://host:5432/database",
  "jdbc:sqlserver://host:1433;databaseName=database",
  "jdbc:mysql://host:3306/database",
  "/data/lake",
];

/** Edits a connection or, without one, makes a new one under a name that is not taken. */
export function ConnectionDialog({ connection, taken, onSaved, onClose }) {
  const [form, setForm] = useState(connection ?? {});
  const input = (key, attributes) => html`
    <${Input} value=${form[key]} onValue=${(value) => setForm({ ...form, [key]: value })} ...${attributes} />
  `;
  const moved = form.url !== connection?.url || (form.pool || undefined) !== connection?.pool;
  const save = async () => {
    const name = form.name.trim();
    if (!connection && taken.some((other) => other.name === name))
      throw { cause: `a connection named ${name} exists`, remedy: "Choose another name, or edit that one." };
    const { user, password, accessToken, pool } = form;
    onSaved(await call("PUT", url`/connections/${name}`, { url: form.url, user, password, accessToken, pool }));
  };
  const secretHint = !connection?.hasSecret
    ? `It is stored encrypted. Or give \${env:NAME} or \${file:PATH}, which the worker looks up.`
    : moved
      ? "The address has changed, so the stored secret is dropped. Enter it again."
      : "Leave it as it is to keep the stored one.";
  const secret = (key) =>
    input(key, { type: form[key]?.startsWith("${") ? "text" : "password", autocomplete: "new-password" });
  return html`
    <${Dialog}
      title=${connection ? `Edit ${connection.name}` : "New connection"}
      submit="Save connection"
      action=${useAction()}
      onSubmit=${save}
      onClose=${onClose}
    >
      ${
        !connection &&
        html`
          <${Field} label="Name">${input("name", { required: true, maxlength: 200 })}<//>
        `
      }
      <${Field} label="URL" hint="A JDBC URL, or a folder for Delta tables.">
        ${input("url", { required: true, list: "urls" })}
      <//>
      <datalist id="urls">
        ${EXAMPLES.map(
          (example) => html`
            <option value=${example}></option>
          `,
        )}
      </datalist>
      <${Field} label="User">${input("user")}<//>
      <${Field} label="Password" hint=${secretHint}>${secret("password")}<//>
      <details>
        <summary>Access token and worker pool</summary>
        <${Field} label="Access token">${secret("accessToken")}<//>
        <${Field} label="Worker pool" hint="Only the workers of this pool connect.">${input("pool")}<//>
      </details>
    <//>
  `;
}

function Row({ connection, onEdit, onDelete }) {
  const test = useAction();
  return html`
    <tr class=${test.error ? "opened" : ""}>
      <td class="strong">${connection.name}</td>
      <td><code>${connection.url}</code></td>
      <td>${connection.user}</td>
      <td>${connection.pool}</td>
      <td>
        <div class="row end">
          <span role="status">
            ${
              test.result &&
              html`
                <${Badge} status="fresh">works<//>
              `
            }
          </span>
          ${
            may("operator") &&
            html`
              <button
                aria-busy=${test.busy}
                onClick=${test.run(() => call("POST", url`/connections/${connection.name}/test`).then(() => true))}
              >
                Test
              </button>
            `
          }
          ${
            may("admin") &&
            html`
              <button onClick=${onEdit}>Edit</button>
              <button onClick=${onDelete}>Delete</button>
            `
          }
        </div>
      </td>
    </tr>
    ${
      test.error &&
      html`
        <tr class="more">
          <td colspan="5"><${Problem} problem=${test.error} /></td>
        </tr>
      `
    }
  `;
}

const DeleteDialog = ({ name, onClose }) => html`
  <${Dialog}
    title="Delete ${name}?"
    submit="Delete connection"
    danger
    action=${useAction()}
    onSubmit=${() => call("DELETE", url`/connections/${name}`)}
    onClose=${onClose}
  >
    <p>Its stored secret goes with it.</p>
  <//>
`;

export function Connections() {
  const connections = useApi("/connections");
  const [dialog, setDialog] = useState(null);
  const close = () => {
    setDialog(null);
    connections.reload();
  };
  const row = (connection) => html`
    <${Row}
      key=${JSON.stringify(connection)}
      connection=${connection}
      onEdit=${() => setDialog({ connection })}
      onDelete=${() => setDialog({ doomed: connection.name })}
    />
  `;
  return html`
    <${Page}
      title="Connections"
      actions=${
        may("admin") &&
        html`
          <button class="primary" onClick=${() => setDialog({})}>New connection</button>
        `
      }
    >
      <${Card}>
        <${Loaded} from=${connections}>
          ${({ items }) =>
            items.length
              ? html`
                  <${Table} columns=${["Name", "URL", "User", "Pool", ""]}>${items.map(row)}<//>
                `
              : html`
                  <${Empty} title="There are no connections yet">
                    Admins define the databases and folders that jobs may use.
                  <//>
                `}
        <//>
      <//>
      ${
        dialog?.doomed &&
        html`
          <${DeleteDialog} name=${dialog.doomed} onClose=${close} />
        `
      }
      ${
        dialog &&
        !dialog.doomed &&
        html`
          <${ConnectionDialog}
            connection=${dialog.connection}
            taken=${connections.data?.items ?? []}
            onSaved=${() => {}}
            onClose=${close}
          />
        `
      }
    <//>
  `;
}
