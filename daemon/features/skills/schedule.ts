import { detailOf, NotewellError } from "../../core/errors.js";
import { localDateTime } from "../../core/notes/dates.js";
import type { Finding } from "../../core/skills/lint.js";
import { allParameters } from "../../core/skills/parameters.js";
import { pathOfRun, requireUnattended } from "../../core/skills/saved-run.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { FIELDS, suggestedScheduleOf } from "../../core/skills/skill.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { Job } from "../../kernel/scheduling/scheduler.js";
import { parseCron } from "../../kernel/scheduling/timetable.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Input, RawOutput } from "../api.js";
import { skillChange } from "./changes.js";
import type { SkillsDeps } from "./deps.js";
import { skillMessages } from "./messages.js";
import { runMessages } from "./runs/messages.js";
import { neededTools } from "./runs/needed-tools.js";
import type { SkillsService } from "./service.js";

const keyOfSkill = (name: string) => `skill ${name}`;

export function scheduleFindings({ metadata }: Skill): Finding[] {
  try {
    if (metadata.get(FIELDS.schedule)) parseCron(metadata.get(FIELDS.schedule)!);
    return [];
  } catch (error) {
    return [{ rule: "schedule", level: "error", message: detailOf(error) }];
  }
}

export async function setSchedule(
  deps: Pick<SkillsDeps, "isDaemon" | "models" | "now" | "outside" | "runner" | "timetable" | "tools" | "writes">,
  view: VaultView,
  input: Input<"skill/schedule">,
  report: RunReport,
): Promise<RawOutput<"skill/schedule">> {
  const skill = await view.skills().named(input.name);
  const { name, path, metadata } = skill;
  const submit = (cron?: string) => deps.writes.submit(skillChange, { asked: { command: "schedule", name, cron } });
  if (input.off && input.cron) throw new NotewellError("invalid", skillMessages.scheduleAndOff());
  if (input.off) return { ...(await submit()), notices: [] };
  requireUnattended(skill, view.settings);
  const cron = (input.cron ?? metadata.get(FIELDS.schedule) ?? suggestedScheduleOf(skill))?.trim();
  if (!cron) throw new NotewellError("invalid", skillMessages.noSuggestedSchedule({ name }));
  const next = localDateTime(parseCron(cron).nextRun(deps.now())!);
  const reply = await submit(cron);
  if (reply.state !== "unchanged") deps.timetable.markServed(keyOfSkill(name), cron);

  if ((await deps.runner.isThisDevice(report)) && !deps.isDaemon()) report.addNotice(skillMessages.needsDaemon());
  const { outsideNames, problems, absent } = neededTools(deps, skill);
  for (const problem of problems) report.addNotice(problem);
  for (const problem of absent) report.addNotice(runMessages.goesWithoutTool({ problem }));
  if (!deps.models.connection()) {
    report.addNotice(
      outsideNames.length > 0 ? runMessages.outsideNeedsModel({ name }) : skillMessages.scheduledWithoutModel(),
    );
  }
  const parameters = allParameters(skill)
    .filter((each) => each.default === undefined && each.isRequired !== false)
    .map((each) => each.name);
  if (parameters.length > 0 && !metadata.has(FIELDS.request)) {
    report.addNotice(skillMessages.scheduledWithoutRequest({ parameters, path }));
  }
  return { ...reply, next, notices: report.notices };
}

/** The job that runs each scheduled skill when it is due, if this device is the runner. */
export function scheduledRuns(
  { now, openView, runner, timetable }: Pick<SkillsDeps, "now" | "openView" | "runner" | "timetable">,
  service: Pick<SkillsService, "runUnattended">,
): Job {
  async function runIfDue(skill: Skill): Promise<void> {
    const { layout, settings } = openView();
    const { name, metadata } = skill;
    const [key, cron] = [keyOfSkill(name), metadata.get(FIELDS.schedule)!];
    requireUnattended(skill, settings);
    const [due, started] = [timetable.dueTime(key, cron), now()];
    if (!due) return;
    const occasion = { name, path: pathOfRun(layout, name, due), trigger: "schedule" } as const;
    if ((await service.runUnattended(occasion, key)) === "ended") timetable.markServed(key, cron, started);
  }
  return {
    phase: "run",
    tasks: async () => {
      const store = openView().skills();
      const scheduled = ((await runner.isThisDevice()) ? await store.all() : []).filter(
        ({ state, metadata }) => state !== "archived" && metadata.get(FIELDS.schedule),
      );
      const keys = scheduled.map(({ name }) => keyOfSkill(name));
      timetable.forget((key) => key.startsWith(keyOfSkill("")) && !keys.includes(key));
      return scheduled.map((skill) => ({ subject: keyOfSkill(skill.name), run: () => runIfDue(skill) }));
    },
  };
}
