import { html, useState } from "../library.js";
import { call, url, useAction, useApi } from "../api.js";
import { Card, Dialog, Field, Input, Loaded, Page, Select, Table, Time } from "../parts.js";

const DAY_MS = 86400000;
const ROLES = [
  ["viewer", "Viewer: sees jobs and runs"],
  ["operator", "Operator: also edits and runs jobs"],
  ["admin", "Admin: also connections, SQL, rows and tokens"],
];
const LIVES = [
  ["30", "30 days"],
  ["365", "A year"],
  ["", "Until it is revoked"],
];

function NewToken({ onClose }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState("viewer");
  const [days, setDays] = useState("365");
  const [secret, setSecret] = useState(null);
  const create = async () => {
    const expires = days ? new Date(Date.now() + days * DAY_MS).toISOString() : undefined;
    setSecret((await call("POST", "/tokens", { name: name.trim(), role, expires })).secret);
    return false;
  };
  return html`
    <${Dialog}
      title="New token"
      submit=${!secret && "Make token"}
      action=${useAction()}
      onSubmit=${create}
      onClose=${onClose}
    >
      ${
        secret
          ? html`
              <${Field} label="Secret" hint="Copy it now; it is not shown again.">
                <input readonly value=${secret} onFocus=${(event) => event.target.select()} />
              <//>
            `
          : html`
              <${Field} label="Name" hint="Of the person or program that uses it.">
                <${Input} required value=${name} onValue=${setName} />
              <//>
              <${Field} label="Role"><${Select} value=${role} onValue=${setRole} options=${ROLES} /><//>
              <${Field} label="Lasts"><${Select} value=${days} onValue=${setDays} options=${LIVES} /><//>
            `
      }
    <//>
  `;
}

const Revoke = ({ token, onClose }) => html`
  <${Dialog}
    title="Revoke ${token.name}?"
    submit="Revoke token"
    danger
    action=${useAction()}
    onSubmit=${() => call("DELETE", url`/tokens/${token.id}`)}
    onClose=${onClose}
  >
    <p>Programs that use it stop working, and browsers that signed in with it are signed out.</p>
  <//>
`;

export function Tokens() {
  const tokens = useApi("/tokens");
  const [dialog, setDialog] = useState(null);
  const close = () => {
    setDialog(null);
    tokens.reload();
  };
  const row = (token) => html`
    <tr key=${token.id}>
      <td class="strong">${token.name}</td>
      <td>${token.role}</td>
      <td><${Time} at=${token.created} /></td>
      <td><${Time} at=${token.expires} otherwise="never" /></td>
      <td class="number">
        <button aria-label="Revoke ${token.name}" onClick=${() => setDialog({ token })}>Revoke</button>
      </td>
    </tr>
  `;
  return html`
    <${Page}
      title="Tokens"
      actions=${html`
        <button class="primary" onClick=${() => setDialog({})}>New token</button>
      `}
    >
      <${Card}>
        <${Loaded} from=${tokens}>
          ${({ items }) => html`
            <${Table} columns=${["Name", "Role", "Made", "Expires", "#"]}>${items.map(row)}<//>
          `}
        <//>
      <//>
      ${
        dialog &&
        (dialog.token
          ? html`
              <${Revoke} token=${dialog.token} onClose=${close} />
            `
          : html`
              <${NewToken} onClose=${close} />
            `)
      }
    <//>
  `;
}
