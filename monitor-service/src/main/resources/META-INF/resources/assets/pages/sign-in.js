import { html, useEffect, useState } from "../library.js";
import { call, useAction } from "../api.js";
import { Field, Input, Problem } from "../parts.js";

export const signIn = (token) =>
  call("POST", "/session", undefined, { Authorization: `Bearer ${encodeURI(token.trim())}` }).catch((problem) =>
    Promise.reject(
      problem.status === 401
        ? {
            cause: "that token is not valid",
            remedy: "It may have been revoked, or have expired. Ask an admin for another.",
          }
        : problem,
    ),
  );

export function SignIn({ error, onCaller }) {
  const [token, setToken] = useState("");
  const [options, setOptions] = useState({});
  const action = useAction();
  useEffect(
    () =>
      void fetch("/sign-in/options")
        .then((reply) => reply.json())
        .then(setOptions, () => {}),
    [],
  );
  return html`
    <main class="sign-in">
      <form class="card" onSubmit=${action.run(async () => onCaller(await signIn(token)))}>
        <h1 class="brand">
          <img src="/assets/logo.svg" alt="" />
          Sign in to Lakeferry
        </h1>
        ${
          options.oidc &&
          html`
            <a class="button primary" href="/sign-in/start">Sign in with your organisation</a>
          `
        }
        <${Field}
          label="Token"
          hint="The server printed the admin's token at its first start. Admins make further ones."
        >
          <${Input} type="password" required autofocus value=${token} onValue=${setToken} />
        <//>
        <${Problem} problem=${action.error ?? error} />
        <button class=${options.oidc ? "" : "primary"}>Sign in</button>
      </form>
    </main>
  `;
}
