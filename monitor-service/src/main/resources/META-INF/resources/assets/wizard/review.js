import { html, useEffect, useState } from "../library.js";
import { call, go, startRun, url, useAction } from "../api.js";
import { count, dateTime } from "../format.js";
import { Card, Field, Input, Problem } from "../parts.js";
import { changed, listOf } from "./entries.js";
import { Schedules } from "./schedules.js";

const TYPING_PAUSE_MS = 200;

/** What the server makes of the job: its YAML, its next ticks, and what is wrong with it. */
function useCheck(job) {
  const [check, setCheck] = useState({});
  useEffect(() => {
    let current = true;
    const timer = setTimeout(
      () =>
        call("POST", "/jobs", job)
          .catch((error) => ({ error }))
          .then((result) => current && setCheck(result)),
      TYPING_PAUSE_MS,
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(job)]);
  return check;
}

function download(name, yaml) {
  const href = URL.createObjectURL(new Blob([yaml], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.yaml` }).click();
  URL.revokeObjectURL(href);
}

export function Review({ job, edit, draft, back }) {
  const usualName = `${job.source.connection}-to-${job.destination.connection}`;
  const name = job.name?.trim() || usualName;
  const { source, destination } = job;
  const whole = Object.assign({ name, source, destination }, job, { name });
  const check = useCheck(whole);
  const action = useAction();
  const input = (key, attributes) => html`
    <${Input}
      value=${job[key]}
      onValue=${(value) => edit((before) => changed(before, { [key]: value }))}
      ...${attributes}
    />
  `;
  const setRetries = (times) => edit((before) => changed(before, { retry: times && { ...before.retry, times } }));
  const save = (then) =>
    action.run(async () => {
      await call("PUT", url`/jobs/${name}`, whole, draft.version ? { "If-Match": `"${draft.version}"` } : {}).catch(
        (problem) =>
          Promise.reject(
            problem.status === 409
              ? {
                  ...problem,
                  remedy: draft.version
                    ? "Download your version if you want to keep it, discard the changes, and edit the job again."
                    : "Choose another name.",
                }
              : problem,
          ),
      );
      draft.forget();
      await then();
    });
  return html`
    <${Card}
      title="${job.tablesFrom ? "A list of tables" : count(listOf(job.tables).length, "table")} from ${source.connection} to ${destination.connection}"
    >
      <div class="body stack">
        <div class="fields">
          <${Field} label="Job name" hint="Its tables belong to this name.">
            ${input("name", { placeholder: usualName, disabled: Boolean(draft.version) })}
          <//>
          <${Field} label="Time-out" hint="Such as 2h.">${input("timeout", { placeholder: "none" })}<//>
          <${Field} label="Retries" hint="After a passing fault.">
            <${Input} inputmode="numeric" placeholder="3" value=${job.retry?.times} onValue=${setRetries} />
          <//>
          <${Field} label="Stale after" hint="Such as 26h.">
            ${input("staleAfter", { placeholder: "two missed runs" })}
          <//>
        </div>
        <${Schedules} job=${job} edit=${edit} />
        ${
          check.nextTicks?.length > 0 &&
          html`
            <p class="muted" role="status">Next runs, in your time zone: ${check.nextTicks.map(dateTime).join("; ")}</p>
          `
        }
      </div>
    <//>
    <${Card}
      title="Job file"
      tools=${html`
        <button disabled=${!check.yaml} onClick=${() => download(name, check.yaml)}>Download</button>
      `}
    >
      <pre tabindex="0">${check.yaml}</pre>
    <//>
    <${Problem} problem=${check.error ?? action.error} />
    <div class="row end">
      ${back}
      <button disabled=${Boolean(check.error)} onClick=${save(() => go(url`#/jobs/${name}`))}>Save</button>
      <button
        class="primary"
        disabled=${Boolean(check.error)}
        aria-busy=${action.busy}
        onClick=${save(() => startRun(name))}
      >
        Save and run
      </button>
    </div>
  `;
}
