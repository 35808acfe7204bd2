import { detailOf } from "../../core/errors.js";
import type { GateContext } from "../../core/gate/context.js";
import type { Proposal } from "../../core/gate/proposal.js";
import { sentences } from "../../core/i18n.js";
import { isSameProject, type Project } from "../../core/projects/project.js";
import { unescaped } from "../../core/safety/inert-markdown.js";
import { lapsesOn } from "./lapse.js";
import { checkAgain, isCopyOf, upToDate } from "./review.js";
import { type Pending, pendingReviews } from "./review-note.js";

const KINDS = ["memory", "tidying", "skill", "note"] as const;

function kindOf({ kind }: Proposal): (typeof KINDS)[number] {
  if (kind === "memory") return kind;
  if (["skill", "patch", "age", "rollback", "merge", "clash"].includes(kind)) return "skill";
  return ["understanding", "filing", "output"].includes(kind) ? "note" : "tidying";
}

const projectOf = ({ proposal }: Pending) => ("project" in proposal ? proposal.project : undefined);

/** Names each project once. Namesakes are told apart by what they are known by. */
function projectNamer(waiting: Pending[]): (project: Project) => string {
  const all = waiting.flatMap((each) => projectOf(each) ?? []);
  return (project) => {
    const first = all.find((each) => isSameProject(each, project))!;
    const hasNamesake = all.some((each) => each.name === first.name && !isSameProject(each, first));
    return hasNamesake ? `${first.name} (${first.keys[0]})` : first.name;
  };
}

/** Lists what waits by kind and then by project, and oldest first within each group. */
export async function listProposals(newContext: () => GateContext, lapsedBefore: Set<string>) {
  const { overlay, layout } = newContext();
  const waiting = await pendingReviews(overlay, layout);
  const nameOf = projectNamer(waiting);
  const listed = [];
  for (const [at, pending] of waiting.entries()) {
    if (pending.isUntouched && waiting.slice(0, at).some((earlier) => isCopyOf(pending, earlier))) continue;
    const [kind, owner] = [kindOf(pending.proposal), projectOf(pending)];
    const [project, lapses] = [owner && nameOf(owner), lapsesOn(pending, lapsedBefore)];
    listed.push({
      ...(await describe(newContext(), pending)),
      kind,
      group: project ? `${kind} ${project}` : kind,
      ...(project && { project }),
      ...(lapses && { lapses }),
    });
  }
  return listed.sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || (a.project ?? "").localeCompare(b.project ?? ""),
  );
}

/** The diff is worked out afresh, so it shows what accepting would do now, whatever the note in `Review/` says. */
async function describe(context: GateContext, pending: Pending) {
  const { id, path, date, summary } = pending;
  const proposal = await upToDate(context, pending.proposal);
  const memory = proposal.kind === "memory" && {
    text: proposal.text,
    ...(proposal.replaces && { replaces: unescaped(proposal.replaces.text) }),
  };
  const { reason, evidence } = proposal;
  const listed = { id, path, date, summary, reason, evidence, diff: "", ...(memory && { memory }) };
  try {
    const passed = await checkAgain({ ...context, id }, pending);
    return { ...listed, summary: passed.summary, reason: sentences(passed.review, reason.trim()), diff: passed.diff };
  } catch (error) {
    return { ...listed, problem: detailOf(error) };
  }
}
