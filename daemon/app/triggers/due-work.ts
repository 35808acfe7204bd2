import { messageOf } from "../../core/refusal.js";
import { pathOfRun, requireUnattended } from "../../core/skills/saved-run.js";
import { FIELDS } from "../../core/skills/skill.js";
import { subscriptionsOf } from "../feeds/gather.js";
import { runFeeds } from "../feeds/run.js";
import { keepTicked } from "../feeds/ticks.js";
import type { Round } from "../learning/round.js";
import type { Session } from "../session.js";
import { sendPosts } from "./outbox.js";
import { deliveriesOf, Retries, servedOf } from "./records.js";
import { runUnattended } from "./saved-runs.js";
import { dueTime, keyOfSkill, markServed } from "./timetable.js";

const DIGEST = "digest";

/** One look at the clock and the queues. A part that fails is named in `status`, and holds up no other. */
export async function doWhatIsDue(session: Session): Promise<void> {
  const { learner, status, repository } = await session.history();
  if (await status.paused()) return;
  const guarded = async (what: string, work: (round: Round, retries: Retries) => Promise<unknown>) => {
    try {
      const round = learner.round(false);
      const retries = new Retries(round);
      if (!retries.isDue(what)) return;
      const wait = await work(round, retries);
      if (typeof wait === "string") session.faults.set(what, `${what} will be tried again: ${wait}`);
      else session.faults.delete(what);
    } catch (error) {
      if (!learner.stopping.aborted) session.faults.set(what, `it has stopped: ${messageOf(error)}`);
    }
  };

  for (const { key, skill: name, at, payload } of [...deliveriesOf(repository).read().queued]) {
    const what = `webhook ${name}`;
    await guarded(what, async (round) => {
      const path = pathOfRun(round.layout, name, new Date(at), key.slice(0, 6));
      const wait = await runUnattended(round, { name, path, trigger: "webhook" }, what, payload);
      if (!wait) deliveriesOf(repository).update((all) => (all.queued = all.queued.filter((each) => each.key !== key)));
      return wait;
    });
  }

  const overview = learner.round(false);
  const isRunner = await learner.isRunner(overview);
  const skills = (isRunner ? await overview.shelf().all() : []).filter(
    ({ state, metadata }) => state !== "archived" && metadata.get(FIELDS.schedule),
  );
  const hasDigest = isRunner && overview.settings.digestAt !== "off" && (await subscriptionsOf(overview)).length > 0;
  forgetEnded(overview, [...skills.map(({ name }) => keyOfSkill(name)), ...(hasDigest ? [DIGEST] : [])]);
  if (isRunner) await guarded("keeping ticked items", keepTicked);
  // Before the skills, which may read it.
  if (hasDigest) await guarded(DIGEST, digestIfDue);
  for (const skill of skills) {
    const { name, metadata } = skill;
    const [key, cron] = [keyOfSkill(name), metadata.get(FIELDS.schedule)!];
    await guarded(key, async (round) => {
      requireUnattended(skill, round.settings);
      const [due, started] = [dueTime(round, key, cron), round.now()];
      if (!due) return undefined;
      const wait = await runUnattended(
        round,
        { name, path: pathOfRun(round.layout, name, due), trigger: "schedule" },
        key,
      );
      if (!wait) markServed(round, key, cron, started);
      return wait;
    });
  }
  await guarded("posting", sendPosts);
}

/** A schedule that was off, or another device's to run, has missed nothing when it is back. */
function forgetEnded({ repository, session }: Round, live: string[]): void {
  const record = servedOf(repository);
  const ended = Object.keys(record.read().served).filter((key) => !live.includes(key));
  if (ended.length > 0) record.update(({ served }) => ended.forEach((key) => delete served[key]));
  for (const key of session.faults.keys()) {
    if ((key === DIGEST || key.startsWith(keyOfSkill(""))) && !live.includes(key)) session.faults.delete(key);
  }
}

async function digestIfDue(round: Round, retries: Retries): Promise<string | undefined> {
  const [hour, minute] = round.settings.digestAt.split(":").map(Number);
  const [cron, started] = [`${minute} ${hour} * * *`, round.now()];
  if (!dueTime(round, DIGEST, cron)) return undefined;
  try {
    // A laptop that has just woken may have no network yet.
    await runFeeds(round, retries.hasTriesLeft(DIGEST) ? "throw" : undefined);
  } catch (error) {
    round.learner.requireRunning();
    // Whatever the fault, the feeds are not asked again at every look.
    if (retries.putOff(DIGEST)) return messageOf(error);
    markServed(round, DIGEST, cron, started);
    retries.forget(DIGEST);
    throw error;
  }
  markServed(round, DIGEST, cron, started);
  return void retries.forget(DIGEST);
}
