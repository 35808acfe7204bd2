import { NotewellError } from "../../core/errors.js";
import { describeMemories } from "../../core/memory/list.js";
import { Memories } from "../../core/memory/memories.js";
import { memoryIdOf, validateMemory } from "../../core/memory/remember.js";
import type { Project } from "../../core/projects/project.js";
import { excerpt } from "../../core/text/script.js";
import type { Implementation } from "../../kernel/feature.js";
import type { Projects } from "../../kernel/ports/projects.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { VAULT_OPERATIONS } from "./api.js";
import { editMemoryChange, moveMemoryChange, rememberChange } from "./changes.js";
import { vaultMessages } from "./messages.js";

export interface MemoryDeps {
  projects: Projects;
  writes: WriteQueue;
  openView: () => VaultView;
}

type MemoryOperations = Pick<
  Implementation<typeof VAULT_OPERATIONS>,
  "remember" | "memory/list" | "memory/edit" | "memory/move"
>;

const isFullPath = (given: string) => /^(?:[a-z]:)?[\\/]/i.test(given);

/** Finds a project by the full path of a folder on this device, or by the name that `memory list` gives it. */
export async function projectCalled(projects: Projects, view: VaultView, given: string): Promise<Project> {
  if (isFullPath(given)) {
    if (!projects.exists(given)) throw new NotewellError("not-found", vaultMessages.noFolder({ folder: given }));
    const project = await projects.at(given);
    if (project) return project;
    throw new NotewellError("invalid", vaultMessages.notAProject({ folder: given }));
  }
  const memories = await new Memories(view.overlay(), view.layout).all();
  const named = memories.find(({ project }) => project?.name.toLowerCase() === given.trim().toLowerCase());
  if (named) return named.project!;
  throw new NotewellError("not-found", vaultMessages.unknownProject({ name: excerpt(given, 80) }));
}

export function memoryOperations({ projects, writes, openView }: MemoryDeps): MemoryOperations {
  const find = async (given: string | undefined) =>
    given === undefined ? undefined : projectCalled(projects, openView(), given);

  return {
    remember: async (input) => {
      validateMemory(input);
      if (input.project !== undefined && (input.user || input.topic !== undefined)) {
        throw new NotewellError("invalid", vaultMessages.projectOrNote());
      }
      const reply = await writes.submit(rememberChange, { ...input, project: await find(input.project) });
      return { ...reply, memory: memoryIdOf(reply.change) };
    },

    "memory/list": async (input) => {
      const [view, project] = [openView(), await find(input.project)];
      const overlay = view.overlay();
      const memories = new Memories(overlay, view.layout);
      const held = await (project ? memories.holdingIn(project) : memories.all());
      return { memories: await describeMemories(overlay, view.layout, held) };
    },

    "memory/edit": async ({ id, text }) => {
      validateMemory({ text });
      return writes.submit(editMemoryChange, { target: id.trim(), text });
    },

    "memory/move": async ({ id, project }) =>
      writes.submit(moveMemoryChange, { target: id.trim(), project: await find(project) }),
  };
}
