import * as z from "zod";
import { detailOf, NotewellError } from "../../../core/errors.js";
import { fieldAt } from "../../../core/json-fields.js";
import { savedRun, type SavedRun } from "../../../core/skills/saved-run.js";
import { readSkillFile } from "../../../core/skills/skill.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { RunReport } from "../../../kernel/run-report.js";
import type { Job } from "../../../kernel/scheduling/scheduler.js";
import type { WriteRequest } from "../../tools/index.js";
import { skillChange } from "../changes.js";
import type { SkillsDeps } from "../deps.js";
import { runMessages } from "./messages.js";

export type UnsubmittedDeps = Pick<SkillsDeps, "locks" | "onOutput" | "openView" | "outside" | "state" | "writes">;

const LOCK_WAIT_MS = 120_000;

const askedWrites = z.object({
  requests: z.array(z.custom<WriteRequest>()),
  /** The skill as it ran. A standing permission must fit that, and not a later or an earlier version. */
  skill: z.object({ path: z.string(), text: z.string() }),
});
export type AskedWrites = z.infer<typeof askedWrites>;

const finishedRun = askedWrites.extend({ saved: savedRun });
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
export async function saveWithWrites(deps: UnsubmittedDeps, run: SavedRun, asked: AskedWrites, report: RunReport) {
  // With no daemon, nothing else would finish an earlier run.
  for (const { saved } of recordIn(deps).read().runs) {
    await finish(deps, saved.path, report, 0).catch((error: unknown) => report.addNotice(detailOf(error)));
  }
  let { path } = run;
  for (let attempt = 2; await hasRun(deps, path); attempt++) path = run.path.replace(/\.md$/, ` ${attempt}.md`);
  // With a key, a write that is submitted twice is made once.
  const id = crypto.randomUUID();
  const requests = asked.requests.map((request, at) => ({ ...request, key: request.key ?? `run ${id} ${at}` }));
  recordIn(deps).update(({ runs }) => runs.push({ ...asked, saved: { ...run, path }, requests }));
  await finish(deps, path, report, LOCK_WAIT_MS);
  if (runAt(deps, path)) report.addNotice(runMessages.writesHeld());
  return deps.outside.writes().filter(({ note }) => note === path);
}

/** Returns whether the note exists. While git is busy it waits in the write queue, where it must not be put twice. */
async function saveNote({ openView, writes }: UnsubmittedDeps, saved: SavedRun, report: RunReport): Promise<boolean> {
  const exists = async () => (await openView().overlay().bytes(saved.path)) !== undefined;
  await writes.flush("leave");
  const isQueued = (await writes.pending.all()).some(({ request }) => fieldAt(request, "asked.path") === saved.path);
  if (!isQueued && !(await exists())) {
    report.addChange(await writes.submit(skillChange, { asked: { command: "output", ...saved } }));
  }
  return exists();
}

async function finish(deps: UnsubmittedDeps, path: VaultPath, report: RunReport, waitMs: number): Promise<void> {
  const { locks, outside } = deps;
  const forget = () => recordIn(deps).update((all) => (all.runs = all.runs.filter(({ saved }) => saved.path !== path)));
  const release = await locks.acquire("run-writes", waitMs);
  if (!release) return;
  try {
    const run = runAt(deps, path);
    if (!run || !(await saveNote(deps, run.saved, report))) return;
    const { saved, requests, skill } = run;
    const submitted = outside.writes().flatMap(({ note, key }) => (note === path ? key : []));
    const left = requests.filter(({ key }) => !submitted.includes(key));
    const asRun = { ...readSkillFile(skill.text), ...skill, name: saved.name, state: "active" } as const;
    await outside.submit(left, { skill: saved.name, note: path, asRun });
    forget();
    await deps.onOutput(saved, report);
  } catch (error) {
    // Trying again cannot help if the note can never be saved, or if the owner has turned the tool off meanwhile.
    if (error instanceof NotewellError && error.code !== "unavailable") forget();
    throw error;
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
