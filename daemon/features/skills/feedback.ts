import { NotewellError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { redact } from "../../core/safety/secrets.js";
import { BUILT_IN_AGENTS } from "../../core/skills/uses.js";
import { cleanText } from "../../core/text/lines.js";
import { ModelFailure } from "../../kernel/ports/model.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Input, RawOutput } from "../api.js";
import { feedbackAsPatch, feedbackAsPitfall } from "./author-skill.js";
import { skillChange } from "./changes.js";
import type { SkillsDeps } from "./deps.js";
import { skillMessages } from "./messages.js";
import { agentName } from "./uses.js";

type FeedbackDeps = Pick<SkillsDeps, "learning" | "writes">;
type Feedback = Awaited<ReturnType<typeof feedbackCommand>>;

/** Checks the feedback, and returns the command that counts it against the skill's present wording. */
export async function feedbackCommand(
  view: VaultView,
  input: Input<"skill/feedback">,
  agent = BUILT_IN_AGENTS.feedback,
) {
  const { outcome } = input;
  const comment = input.comment && redact(cleanText(input.comment).trim());
  if (!outcome && !comment) throw new NotewellError("invalid", skillMessages.emptyFeedback());
  if ((comment?.length ?? 0) > LIMITS.commentCharacters) {
    throw new NotewellError("too-large", skillMessages.longComment({ max: LIMITS.commentCharacters }));
  }
  const { name, version } = await view.skills().named(input.name);
  return {
    command: "count",
    name,
    event: { type: "feedback", version, outcome, comment, agent: agentName(agent) },
  } as const;
}

/** Proposes the model's patch for a comment. If there is no patch that would pass the gate, the comment becomes a pitfall. */
export async function improveSkill(
  { learning }: Pick<SkillsDeps, "learning">,
  view: VaultView,
  { name, event: { outcome, comment } }: Feedback,
  report: RunReport,
): Promise<void> {
  if (!comment || outcome === "worked") return;
  const skill = await view.skills().named(name);
  await view.followPrivate();
  const work = view.policy.isPrivate(skill.path) ? undefined : await learning.openModel(report);
  const patch = await (work && feedbackAsPatch(work.model, skill, comment, learning.dryRun))?.catch(
    (error: unknown) => {
      if (!(error instanceof ModelFailure)) throw error;
      report.addNotice(skillMessages.keptAsPitfall({ cause: error.detail }));
    },
  );
  const wouldPass = patch && (await learning.dryRun([patch], "any refusal")).length === 0;
  await learning.propose(wouldPass ? patch : feedbackAsPitfall(skill, comment), report);
}

/** The outcome is counted first, against the version that earned it. Then the comment improves the skill. */
export async function giveFeedback(
  deps: FeedbackDeps,
  view: VaultView,
  input: Input<"skill/feedback">,
  report: RunReport,
): Promise<RawOutput<"skill/feedback">> {
  const asked = await feedbackCommand(view, input);
  const counted = await deps.writes.submit(skillChange, { asked });
  await improveSkill(deps, view, asked, report);
  return { ...counted, learned: report.learned, notices: report.notices };
}
