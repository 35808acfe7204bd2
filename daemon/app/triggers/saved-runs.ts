import type { Input, Output } from "../../core/api.js";
import { messageOf, Refusal } from "../../core/refusal.js";
import { pathOfRun, requireUnattended, type SavedRun } from "../../core/skills/saved-run.js";
import { toolsOf } from "../../core/skills/skill.js";
import { ModelFailure } from "../../learn/model.js";
import type { Round } from "../learning/round.js";
import { capture, run, thoughtIn } from "../skills/run.js";
import { postOutput } from "./outbox.js";
import { Retries } from "./records.js";

/** A day's worth, which outlasts the daily cap. */
const TRIES_FOR_MODEL = 96;

type Outcome = Pick<SavedRun, "state" | "text" | "sent">;

async function save(round: Round, saved: SavedRun): Promise<void> {
  round.reportChange(await round.writer.submit({ action: "skill", asked: { command: "output", ...saved } }));
  if (saved.state === "done") await postOutput(round, saved);
}

export async function runAndSave(round: Round, input: Input<"skill/run">): Promise<Output<"skill/run">> {
  const { name } = await round.shelf().named(input.name);
  const { state, text } = await run(round, input);
  await save(round, { name, path: pathOfRun(round.layout, name, round.now()), trigger: "command", state, text });
  return { state, text, learned: round.report.learned, notices: [...round.report.notices] };
}

/** Leaves a note whether the run goes well or not. A string is why it has to wait and be asked for again. */
export async function runUnattended(
  round: Round,
  occasion: Pick<SavedRun, "name" | "path" | "trigger">,
  key: string,
  payload?: string,
): Promise<string | undefined> {
  const retries = new Retries(round);
  if (await round.overlay().bytes(occasion.path)) return void retries.forget(key);
  let outcome: Outcome;
  try {
    requireUnattended(await round.shelf().named(occasion.name), round.settings);
    const { state, text } = await run(round, { name: occasion.name, save: true }, payload);
    outcome = { state, text };
  } catch (error) {
    round.learner.requireRunning();
    const mayPass =
      error instanceof ModelFailure ? error.kind !== "reply" : error instanceof Refusal && error.code === "unavailable";
    if (mayPass && retries.putOff(key, TRIES_FOR_MODEL)) return messageOf(error);
    outcome = await failedRun(round, occasion.name, messageOf(error), payload);
  }
  // It is paid for by now, so it is not made again for want of a place.
  const { faults } = round.session;
  await save(round, { ...occasion, ...outcome }).then(
    () => faults.delete(round.layout.output),
    (error: unknown) =>
      faults.set(round.layout.output, `a run of ${occasion.name} could not be saved: ${messageOf(error)}`),
  );
  return void retries.forget(key);
}

/**
 * The sender was told that the delivery is queued, so a thought in it is filed all the same. If it cannot be, or the
 * skill is gone and cannot say whether it was one, the run's note keeps the words.
 */
async function failedRun(round: Round, name: string, cause: string, payload?: string): Promise<Outcome> {
  const failed = { state: "failed", text: cause } as const;
  const sent = thoughtIn(payload);
  if (sent === undefined) return failed;
  const skill = await round.shelf().find(name);
  if (skill && !toolsOf(skill).includes("capture")) return failed;
  const filed = skill && (await capture(round, sent, undefined, "webhook").catch(() => undefined));
  return filed ? { ...failed, text: `${cause} (${filed})` } : { ...failed, sent };
}
