import { planCapture } from "../core/capture/capture.js";
import type { Plan, Planning } from "../core/changes/plan.js";
import { planUndo } from "../core/changes/undo.js";
import type { LinkResolver } from "../core/links/resolver.js";
import { changeIdOf, planForget, planRemember } from "../core/memory/remember.js";
import { Refusal } from "../core/refusal.js";
import { excerpt } from "../core/text/script.js";
import { findChange, standingUndo } from "../git/history.js";
import { readPastChange } from "../git/past-change.js";
import type { Repository } from "../git/repository.js";
import { planSetup } from "./plan-setup.js";
import type { Request } from "./waiting.js";

export interface PlanningSources {
  repository: Repository;
  /** Asked for only when needed, since it takes the whole index. */
  resolver(): Promise<LinkResolver>;
}

export async function planChange(
  planning: Planning,
  request: Request,
  sources: PlanningSources,
): Promise<Plan & { undoes?: string }> {
  switch (request.action) {
    case "setup":
      return planSetup(planning, request);
    case "remember":
      return planRemember(planning, request);
    case "forget":
      return planForget(planning, request.target);
    case "capture":
      return planCapture(planning, await sources.resolver(), request.text, request.filing);
    case "undo":
      return planUndoOf(planning, sources.repository, changeIdOf(request.target));
  }
}

async function planUndoOf(planning: Planning, repository: Repository, id: string): Promise<Plan & { undoes: string }> {
  const commit = await findChange(repository, id);
  if (!commit) {
    throw new Refusal("not-found", `No change has the id "${excerpt(id, 40)}". \`notewell log\` lists them.`);
  }
  const undo = await standingUndo(repository, commit.id);
  if (undo) {
    throw new Refusal("conflict", `Change ${commit.id} is already undone. To bring it back: notewell undo ${undo.id}`);
  }
  return { ...(await planUndo(planning, await readPastChange(repository, commit))), undoes: commit.id };
}
