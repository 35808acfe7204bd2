import { detailOf, NotewellError } from "../../../core/errors.js";
import { type DisplayText, english, sentences } from "../../../core/i18n.js";
import { formatDateTime } from "../../../core/notes/dates.js";
import { pathOfRun, requireUnattended, type SavedRun } from "../../../core/skills/saved-run.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { toolsOf } from "../../../core/skills/skill.js";
import { shortHash } from "../../../core/text/hash.js";
import { ModelFailure } from "../../../kernel/ports/model.js";
import { RunReport } from "../../../kernel/run-report.js";
import { Retries, WAITS } from "../../../kernel/scheduling/retries.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { Input, RawOutput } from "../../api.js";
import { skillChange } from "../changes.js";
import type { SkillsDeps } from "../deps.js";
import type { Delivery, Occasion } from "../service.js";
import { runMessages } from "./messages.js";
import { captureThought, type RunDeps, type RunInput, type RunResult, runSkill, thoughtIn } from "./run.js";
import { hasRun, saveWithWrites, type UnsubmittedDeps } from "./unsubmitted.js";

type SavedRunDeps = RunDeps & UnsubmittedDeps & Pick<SkillsDeps, "models" | "warnings">;
type Outcome = Pick<SavedRun, "state" | "text" | "sent">;

/** One try at a run. For one that failed, `text` is the cause. */
interface Attempt {
  state: SavedRun["state"];
  text: DisplayText;
  asked?: RunResult["asked"];
  /** True if it failed for a reason that may go away by itself. */
  isTemporary?: boolean;
  notBefore?: number;
}

/** How long a schedule is paused after each failed run in a row, however often it is due. */
const BACKOFF_MINUTES = [0, 0, 60, 240, 720];

async function save(deps: SavedRunDeps, saved: SavedRun, asked: RunResult["asked"], report: RunReport) {
  if (asked) return saveWithWrites(deps, saved, asked, report);
  report.addChange(await deps.writes.submit(skillChange, { asked: { command: "output", ...saved } }));
  if (saved.state === "done") await deps.onOutput(saved, report);
  return [];
}

/** Saves a note if the user asks for one, or if the run has outward writes, which must be on record. */
export async function runOnRequest(
  deps: SavedRunDeps,
  view: VaultView,
  input: Input<"skill/run">,
  report: RunReport,
): Promise<RawOutput<"skill/run">> {
  const { name } = await view.skills().named(input.name);
  const { state, text, asked } = await runSkill(deps, view, input, report);
  const path = pathOfRun(view.layout, name, deps.now());
  const saved = { name, path, trigger: "command", state, text: english(text) } as const;
  const writes = input.save || asked ? await save(deps, saved, asked, report) : [];
  for (const { id, about, tool, message } of writes) {
    report.addNotice(runMessages.write({ what: about ?? tool, id, outcome: message }));
  }
  if (writes.some((write) => write.state === "waiting")) report.addNotice(runMessages.seeWaiting());
  return { state, text, learned: report.learned, notices: report.notices, ...(asked && { writes }) };
}

/** Leaves a note whether the run succeeds or not. A run that is `waiting` must be asked for again. */
export async function runUnattended(
  deps: SavedRunDeps,
  view: VaultView,
  occasion: Occasion,
  key: string,
  payload?: string,
  mapped?: Delivery["mapped"],
): Promise<"waiting" | "ended"> {
  const { warnings } = deps;
  const { name, path } = occasion;
  const report = new RunReport(false);
  const fingerprint = fingerprintOf(await view.skills().find(name), deps.models);
  const retries = new Retries(deps, key, WAITS.run, fingerprint);
  const failures = new Retries(deps, `failures of ${key}`, BACKOFF_MINUTES, fingerprint);
  if (!(await hasRun(deps, path))) {
    if (!retries.isDue || !failures.isDue) return "waiting";
    const attempt = await attemptRun(deps, view, { name, payload, mapped }, retries, report);
    const { state, text, asked, isTemporary, notBefore } = attempt;
    if (isTemporary && retries.putOff(notBefore)) {
      warnings.save(key, runMessages.willRetry({ key, time: formatDateTime(retries.nextTry), cause: text }));
      return "waiting";
    }
    const hasFailed = state === "failed";
    const cause = isTemporary ? sentences(runMessages.givenUp({ tries: retries.tries }), text) : text;
    const outcome = hasFailed
      ? await failedOutcome(deps, view, { name, payload }, english(cause), report)
      : { state, text: english(text) };
    // The run has been paid for by now, so it is not repeated even if its note cannot be saved.
    const isSaved = await saveOrWarn(deps, view.layout.output, { ...occasion, ...outcome }, asked, report);

    // Only a schedule backs off. Each webhook delivery is its own request, so a failed one does not delay the next.
    if ((hasFailed || !isSaved) && occasion.trigger === "schedule") failures.slowDown();
    else failures.forget();
    if (!failures.isDue) {
      const time = formatDateTime(failures.nextTry);
      warnings.save(key, runMessages.backingOff({ key, failures: failures.tries, time, path }));
    } else if (isTemporary) warnings.save(key, runMessages.failed({ key, cause }));
    else warnings.clearSaved(key);
  }
  retries.forget();
  return "ended";
}

/** An edit of the skill, a new key or a higher cap may fix a failing run, so each of them ends the wait for a retry. */
function fingerprintOf(skill: Skill | undefined, models: SkillsDeps["models"]): string {
  try {
    return shortHash(skill?.text, models.connection()?.fingerprint);
  } catch {
    // The run itself names what is wrong with the model's settings.
    return shortHash(skill?.text);
  }
}

async function attemptRun(
  deps: RunDeps,
  view: VaultView,
  input: RunInput,
  retries: Retries,
  report: RunReport,
): Promise<Attempt> {
  if (!retries.hasTriesLeft) return { state: "failed", text: runMessages.interrupted(), isTemporary: true };
  retries.begin();
  try {
    requireUnattended(await view.skills().named(input.name), view.settings);
    return await runSkill(deps, view, { ...input, save: true }, report);
  } catch (error) {
    requireRunning(deps.stopping);
    const isTemporary =
      error instanceof ModelFailure
        ? error.kind !== "reply"
        : error instanceof NotewellError && error.code === "unavailable";
    const isAtCap = error instanceof ModelFailure && error.kind === "cap";
    const notBefore = isAtCap ? new Date(deps.now()).setHours(24, 0, 0, 0) : 0;
    return { state: "failed", text: detailOf(error), isTemporary, notBefore };
  }
}

async function saveOrWarn(
  deps: SavedRunDeps,
  subject: string,
  saved: SavedRun,
  asked: RunResult["asked"],
  report: RunReport,
): Promise<boolean> {
  try {
    await save(deps, saved, asked, report);
    deps.warnings.clearSaved(subject);
    return true;
  } catch (error) {
    deps.warnings.save(subject, runMessages.notSaved({ name: saved.name, cause: detailOf(error) }));
    return false;
  }
}

/**
 * The webhook's sender was told that the delivery is queued, so a thought in it is filed even though the run failed. If
 * filing fails, or the skill is gone and we cannot tell whether it captures thoughts, the run's note keeps the words.
 */
async function failedOutcome(
  deps: Pick<SkillsDeps, "index" | "writes">,
  view: VaultView,
  { name, payload }: RunInput,
  cause: string,
  report: RunReport,
): Promise<Outcome> {
  const failed = { state: "failed", text: cause } as const;
  const sent = thoughtIn(payload);
  if (sent === undefined) return failed;
  const skill = await view.skills().find(name);
  if (skill && !toolsOf(skill).includes("capture")) return failed;
  const filed = skill && (await captureThought(deps, { text: sent, agent: "webhook" }, report).catch(() => undefined));
  return filed ? { ...failed, text: `${cause} (${english(filed)})` } : { ...failed, sent };
}
