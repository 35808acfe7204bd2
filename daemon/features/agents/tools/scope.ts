import type { Overlay } from "../../../core/changes/overlay.js";
import { proposedProjectIn } from "../../../core/projects/proposed.js";
import { placeOf } from "../../../core/memory/citations.js";
import { Memories, type Memory } from "../../../core/memory/memories.js";
import { located } from "../../../core/memory/scope.js";
import { holdsIn, nameKeyOf, type Project } from "../../../core/projects/project.js";
import { isOfferedIn } from "../../../core/skills/scope.js";
import { folderOf, isWithin, type VaultPath } from "../../../core/vault/paths.js";
import type { Projects } from "../../../kernel/ports/projects.js";
import { projectCalled } from "../../vault/index.js";
import type { McpCaller, ScopedCaller } from "./caller.js";

/** Finds the project of a call: the one that the agent names, or else that of the server's folder. */
export async function scoped(projects: Projects, caller: McpCaller, given: string | undefined): Promise<ScopedCaller> {
  const here = await projects.at(caller.folder);
  if (given === undefined) {
    // A server is often started in the vault only so that it finds the vault, whatever the agent is working on.
    const isInVault = here !== undefined && projects.isInVault(caller.folder!);
    return { ...caller, project: here, isWorkingThere: here !== undefined && !isInVault };
  }
  const isHere =
    here !== undefined && (given === "." || (!/[\\/]/.test(given) && nameKeyOf(given) === nameKeyOf(here.name)));
  const project = isHere ? here : await projectCalled(projects, caller.view, given);
  return { ...caller, project, isWorkingThere: true, named: given };
}

/** Tells what belongs to another project than the caller's. */
export class OtherProjects {
  private readonly overlay: Overlay;

  constructor(private readonly caller: ScopedCaller) {
    this.overlay = caller.view.overlay();
  }

  /** The memories in a note that do not hold for the caller, and whether they are all that it has. */
  async memoriesIn(path: VaultPath): Promise<{ foreign: Memory[]; isAll: boolean }> {
    const { layout } = this.caller.view;
    const memories = new Memories(this.overlay, layout);
    const isMemory = layout.kindOf(path) === "memory";
    const held = path === layout.superseded ? await memories.superseded() : isMemory ? await memories.heldIn(path) : [];
    const foreign = held.filter(({ project }) => !holdsIn(project, this.caller.project));
    return { foreign, isAll: foreign.length > 0 && foreign.length === held.length };
  }

  /** Whether the note is another project's memory note, skill or proposal. */
  async ownNote(path: VaultPath): Promise<boolean> {
    const { view, project } = this.caller;
    const kind = view.layout.kindOf(path);
    if (kind === "review") return this.isOther(proposedProjectIn((await this.overlay.readable(path)) ?? ""));
    if (kind !== "skill" && !isWithin(path, view.layout.archivedSkills)) return (await this.memoriesIn(path)).isAll;
    const skill = (await view.skills().all()).find((each) => isWithin(path, folderOf(each.path)));
    return skill !== undefined && !isOfferedIn(skill, project);
  }

  async ownConversation(path: VaultPath): Promise<boolean> {
    if (this.caller.view.layout.kindOf(path) !== "conversation") return false;
    return this.isOther((await placeOf(this.overlay, path)).repository);
  }

  /** Whether these lines, counted from 1, are another project's memory, or a summary that may repeat one. */
  async ownLines(path: VaultPath, startLine: number, endLine: number): Promise<boolean> {
    const { foreign } = await this.memoriesIn(path);
    if (foreign.length === 0) return false;
    const held = await new Memories(this.overlay, this.caller.view.layout).heldIn(path);
    const isThere = ({ start, end }: Memory) => start < endLine && end >= startLine;
    return foreign.some(isThere) || !held.some(isThere);
  }

  private async isOther(owner: Project | undefined): Promise<boolean> {
    return !holdsIn(await located(this.overlay, owner), this.caller.project);
  }
}
