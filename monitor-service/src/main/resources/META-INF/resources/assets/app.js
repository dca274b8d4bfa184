import { html, render, useEffect, useState } from "./library.js";
import { call, get, may, session } from "./api.js";
import { Empty, Page } from "./parts.js";
import { Connections } from "./pages/connections.js";
import { Job } from "./pages/job.js";
import { Overview } from "./pages/overview.js";
import { Run } from "./pages/run.js";
import { Runs } from "./pages/runs.js";
import { SignIn, signIn } from "./pages/sign-in.js";
import { Tokens } from "./pages/tokens.js";
import { Workers } from "./pages/workers.js";
import { Wizard } from "./wizard/wizard.js";

const SECTIONS = [
  ["", "Overview", "viewer"],
  ["runs", "Runs", "viewer"],
  ["connections", "Connections", "viewer"],
  ["workers", "Workers", "viewer"],
  ["tokens", "Tokens", "admin"],
];
const dark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? (dark.matches ? "dark" : "light");
}

function switchTheme() {
  localStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
}

function route() {
  try {
    return location.hash.slice(2).split("/").map(decodeURIComponent);
  } catch {
    return ["?"];
  }
}

function content([section, name, step]) {
  if (section === "")
    return html`
      <${Overview} />
    `;
  if (section === "jobs" && name)
    return html`
      <${Job} key=${name} name=${name} />
    `;
  if (section === "runs")
    return name
      ? html`
          <${Run} key=${name} id=${name} />
        `
      : html`
          <${Runs} />
        `;
  if (section === "connections")
    return html`
      <${Connections} />
    `;
  if (section === "workers")
    return html`
      <${Workers} />
    `;
  if (section === "tokens")
    return html`
      <${Tokens} />
    `;
  if (section === "new" && may("operator"))
    return html`
      <${Wizard} key="" step=${name} />
    `;
  if (section === "edit" && may("operator"))
    return html`
      <${Wizard} key=${name} name=${name} step=${step} />
    `;
  return html`
    <${Page} title="Not found">
      <${Empty} title="There is no such page for your role"><a href="#/">Go to the overview</a><//>
    <//>
  `;
}

function App() {
  const [access, setAccess] = useState(null);
  const [path, setPath] = useState([""]);
  const enter = (caller, error) => {
    session.caller = caller;
    setAccess({ caller, error });
  };
  const follow = (event) => {
    const token = location.hash.match(/^#token=(.+)/)?.[1];
    // The link's secret must not stay in the address bar.
    if (token) history.replaceState(null, "", "/#/");
    setPath(route());
    if (token || !event) {
      (token ? signIn(token) : get("/session")).then(enter, (error) =>
        enter(null, token || error.status !== 401 ? error : null),
      );
    }
  };
  useEffect(() => {
    follow();
    addEventListener("hashchange", follow);
    addEventListener("signed-out", () => enter(null));
  }, []);

  if (!access) return null;
  if (!access.caller)
    return html`
      <${SignIn} error=${access.error} onCaller=${enter} />
    `;
  const signOut = () =>
    call("DELETE", "/session").then(() => {
      sessionStorage.clear();
      enter(null);
    });
  const current = ["jobs", "new", "edit"].includes(path[0]) ? "" : path[0];
  return html`
    <nav aria-label="Main">
      <a class="brand" href="#/">
        <img src="/assets/logo.svg" alt="" />
        Lakeferry
      </a>
      ${SECTIONS.filter(([, , role]) => may(role)).map(
        ([section, label]) => html`
          <a href="#/${section}" aria-current=${section === current ? "page" : null}>${label}</a>
        `,
      )}
      <span class="grow"></span>
      <span class="muted">
        ${access.caller.name}${access.caller.name !== access.caller.role && ` (${access.caller.role})`}
      </span>
      <button class="quiet" onClick=${switchTheme} aria-label="Switch between light and dark" title="Light or dark">
        <i class="theme"></i>
      </button>
      <button class="quiet" onClick=${signOut}>Sign out</button>
    </nav>
    <main>${content(path)}</main>
  `;
}

applyTheme();
dark.addEventListener("change", applyTheme);
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    search.focus();
  }
});
render(
  html`
    <${App} />
  `,
  document.body,
);
