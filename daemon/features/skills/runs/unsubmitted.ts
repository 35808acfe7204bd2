import * as z from "zod";
import { NotewellError } from "../../../core/errors.js";
import { fieldAt } from "../../../core/json-fields.js";
import { savedRun, type SavedRun } from "../../../core/skills/saved-run.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { RunReport } from "../../../kernel/run-report.js";
import type { Job } from "../../../kernel/scheduling/scheduler.js";
import type { WriteRequest } from "../../tools/index.js";
import { skillChange } from "../changes.js";
import type { SkillsDeps } from "../deps.js";
import { runMessages } from "./messages.js";

export type UnsubmittedDeps = Pick<SkillsDeps, "locks" | "onOutput" | "openView" | "outside" | "state" | "writes">;

const LOCK_WAIT_MS = 120_000;

const finishedRun = z.object({ saved: savedRun, requests: z.array(z.custom<WriteRequest>()) });
/** Runs that have succeeded, from before their note is saved until their writes are submitted. */
const recordIn = ({ state }: UnsubmittedDeps) =>
  state.open("skills/unsubmitted", z.object({ runs: z.array(finishedRun).default([]) }));
const runAt = (deps: UnsubmittedDeps, path: VaultPath) =>
  recordIn(deps)
    .read()
    .runs.find(({ saved }) => saved.path === path);

/** Whether the run that has this note has happened, even if its note is not saved yet. */
export const hasRun = async (deps: UnsubmittedDeps, path: VaultPath) =>
  runAt(deps, path) !== undefined || (await deps.openView().overlay().bytes(path)) !== undefined;

/** Saves a run's note and submits its writes. If that is cut short, the job below finishes it without the model. */
export async function saveWithWrites(deps: UnsubmittedDeps, run: SavedRun, asked: WriteRequest[], report: RunReport) {
  let { path } = run;
  for (let attempt = 2; await hasRun(deps, path); attempt++) path = run.path.replace(/\.md$/, ` ${attempt}.md`);
  // With a key, a write that is submitted twice is made once.
  const id = crypto.randomUUID();
  const requests = asked.map((request, at) => ({ ...request, key: request.key ?? `run ${id} ${at}` }));
  recordIn(deps).update(({ runs }) => runs.push({ saved: { ...run, path }, requests }));
  await finish(deps, path, report, LOCK_WAIT_MS);
  if (runAt(deps, path)) report.addNotice(runMessages.writesHeld());
  return deps.outside.writes().filter(({ note }) => note === path);
}

async function finish(deps: UnsubmittedDeps, path: VaultPath, report: RunReport, waitMs: number): Promise<void> {
  const { locks, outside, writes } = deps;
  const forget = () => recordIn(deps).update((all) => (all.runs = all.runs.filter(({ saved }) => saved.path !== path)));
  const release = await locks.acquire("run-writes", waitMs);
  if (!release) return;
  try {
    const { saved, requests = [] } = runAt(deps, path) ?? {};
    // The note may be waiting in the write queue from an earlier try.
    if (!saved || (await writes.flush("leave"))) return;
    const isSaved = async () => (await deps.openView().overlay().bytes(path)) !== undefined;
    const isQueued = (await writes.pending.all()).some(({ request }) => fieldAt(request, "asked.path") === path);
    if (!isQueued && !(await isSaved())) {
      const reply = await writes
        .submit(skillChange, { asked: { command: "output", ...saved } })
        .catch((error: unknown) => {
          // A write must be on record, so none is made for a run whose note can never be saved.
          if (error instanceof NotewellError && error.code !== "unavailable") forget();
          throw error;
        });
      report.addChange(reply);
    }
    if (!(await isSaved())) return;
    const submitted = outside.writes().flatMap(({ note, key }) => (note === path ? key : []));
    const left = requests.filter(({ key }) => !submitted.includes(key));
    await outside.submit(left, { skill: saved.name, note: path });
    forget();
    await deps.onOutput(saved, report);
  } finally {
    await release();
  }
}

export const unsubmittedWrites = (deps: UnsubmittedDeps): Job => ({
  phase: "send",
  tasks: () =>
    Promise.resolve(
      recordIn(deps)
        .read()
        .runs.map(({ saved }) => ({
          subject: `writes of ${saved.name}`,
          run: () => finish(deps, saved.path, new RunReport(false), 0),
        })),
    ),
});
