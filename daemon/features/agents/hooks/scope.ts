import { Overlay, type VaultReader } from "../../../core/changes/overlay.js";
import { Memories, type Memory } from "../../../core/memory/memories.js";
import { repeatsByMemory, repeatKeyOf } from "../../../core/memory/repeats.js";
import type { Project } from "../../../core/projects/project.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { Layout } from "../../../core/vault/layout.js";
import type { Projects } from "../../../kernel/ports/projects.js";
import type { VaultSettings } from "../../../kernel/ports/settings.js";

export interface ScopeDeps {
  files: VaultReader;
  projects: Projects;
  settings: VaultSettings;
}

/** What an agent may be told while it works in one folder. */
export interface Scope {
  project: Project | undefined;
  layout: Layout;
  overlay: Overlay;
  memories: Memory[];
  /** How often the user has had to repeat a memory to an agent that had been given it. */
  repeatsOf: (memory: Memory) => number;
}

const screened = new WeakMap<Memory, boolean>();
const isHarmless = (memory: Memory) =>
  screened.get(memory) ?? screened.set(memory, !overridesInstructions(`${memory.under}\n${memory.text}`)).get(memory)!;

export const scopeAt = async (deps: ScopeDeps, folder: string | undefined) =>
  scopeOf(deps, await deps.projects.at(folder));

export async function scopeOf({ files, settings }: ScopeDeps, project: Project | undefined): Promise<Scope> {
  const [overlay, layout] = [new Overlay(files), new Layout(settings.read().folder)];
  const held = await new Memories(overlay, layout).holdingIn(project);
  const repeats = await repeatsByMemory(overlay);
  const policy = settings.policy(settings.read());
  return {
    project,
    layout,
    overlay,
    memories: held.filter((memory) => policy.showsMemory(memory) && isHarmless(memory)),
    repeatsOf: (memory) => (repeats.size === 0 ? 0 : (repeats.get(repeatKeyOf(memory))?.length ?? 0)),
  };
}
