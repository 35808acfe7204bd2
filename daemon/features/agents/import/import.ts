import * as z from "zod";
import { projectName } from "../../../core/conversations/project-name.js";
import { NotewellError } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { Memories } from "../../../core/memory/memories.js";
import { located } from "../../../core/memory/scope.js";
import { type Project, projectNamed } from "../../../core/projects/project.js";
import { unescaped } from "../../../core/safety/inert-markdown.js";
import { dangerIn } from "../../../core/safety/screen.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import type { FileAndReason } from "../../../core/schemas.js";
import { causeOf } from "../../../core/system-errors.js";
import { shortHash } from "../../../core/text/hash.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { History } from "../../../kernel/ports/history.js";
import type { State } from "../../../kernel/ports/state.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { RawOutput } from "../../api.js";
import type { LearningService } from "../../learning/index.js";
import type { LibraryService } from "../../library/index.js";
import { importChange } from "../changes.js";
import { importMessages } from "../messages.js";
import type { AgentsPlatform, ImportSource } from "../platform.js";
import { type HighlightsDeps, importHighlights } from "./highlights/import-highlights.js";
import type { Imported } from "./plan-import.js";
import { withSources } from "./with-sources.js";

export interface ImportDeps extends HighlightsDeps {
  state: State;
  history: Pick<History, "activeUndo">;
  learning: Pick<LearningService, "isExcluded">;
  library: Pick<LibraryService, "addIfSkills" | "recordSources">;
  platform: Pick<AgentsPlatform, "openImport" | "isSkillSource" | "openHighlights">;
  now: () => Date;
}

const record = z.object({ changes: z.record(z.string(), z.array(z.string())).default({}) });

const keyOf = ({ text, under, date }: { text: string; under: string; date?: string | undefined }) =>
  shortHash(date, `${under} ${text}`.replace(/\s+/g, " ").trim());

/** The last key is the project's place on this device, which stays the same when it gains a remote. */
const scopeOf = (project: Project | undefined) => project?.keys.at(-1) ?? "";

/** What was imported and then forgotten must stay forgotten. Only an import that was undone can be made again. */
async function importedBefore({ history }: ImportDeps, changes: Record<string, string[]>): Promise<Set<string>> {
  const keys = new Set<string>();
  for (const [change, own] of Object.entries(changes)) {
    if (!(await history.activeUndo(change))) for (const key of own) keys.add(key);
  }
  return keys;
}

/**
 * Brings in another agent's memory, skills, or a file of highlights, as one commit. The source is only read, and a second run
 * adds only what is new.
 */
export async function importFrom(deps: ImportDeps, view: VaultView, given: string): Promise<RawOutput<"import">> {
  const asSkills = async () => {
    const added = await deps.library.addIfSkills(given);
    return added && { ...added, skills: added.skills.map(({ name }) => name), memories: 0, highlights: 0, notes: 0 };
  };
  const skillsAdded = deps.platform.isSkillSource(given) && (await asSkills());
  if (skillsAdded) return skillsAdded;
  const highlights = await deps.platform.openHighlights(given);
  if (highlights) return importHighlights(deps, view, highlights);
  const { layout } = view;
  const source = deps.platform.openImport(given);
  if (!source) {
    const collection = await asSkills();
    if (collection) return collection;
    throw new NotewellError("invalid", importMessages.unknownFolder({ folder: given }));
  }
  const skipped = [...source.skipped];
  const ledger = deps.state.open("imported", record);
  const memories = await newMemories(deps, view, source, await importedBefore(deps, ledger.read().changes), skipped);
  const skills = source.readSkills?.({ skills: await view.skills().all(), layout, now: deps.now() });
  const { files, uses, skipped: skippedSkills } = await withSources(deps.library, skills);
  const reply = await deps.writes.submit(importChange, { imported: { source: source.name, memories, files, uses } });
  const keys = memories.map((memory) => keyOf(memory) + scopeOf(memory.project));
  if (memories.length > 0) ledger.update(({ changes }) => (changes[reply.change] = keys));
  return {
    ...reply,
    memories: memories.length,
    skills: files.flatMap(({ path }) => layout.skillOf(path) ?? []),
    highlights: 0,
    notes: 0,
    skipped: [...skipped, ...skippedSkills],
  };
}

async function newMemories(
  { learning }: ImportDeps,
  view: VaultView,
  source: ImportSource,
  before: Set<string>,
  skipped: FileAndReason[],
): Promise<Imported["memories"]> {
  const overlay = view.overlay();
  const inVault = new Memories(overlay, view.layout);
  const scopes = new Map<string, Set<string>>();
  /** The same line in another project's instructions is another memory. */
  const knownIn = async (project: Project | undefined) => {
    const scope = scopeOf(project);
    if (!scopes.has(scope)) {
      const held = [...(await inVault.holdingIn(project)), ...(await inVault.supersededIn(project))];
      // A journal may say the same thing on two days.
      const keys = held.flatMap(({ text, under, date }) =>
        [undefined, date].map((day) => keyOf({ text: unescaped(text), under: unescaped(under), date: day })),
      );
      scopes.set(scope, new Set(keys));
    }
    return scopes.get(scope)!;
  };
  const found: Imported["memories"] = [];
  for (const memoryFile of source.memoryFiles) {
    const { file, note, date, project: folder } = memoryFile;
    try {
      const path = memoryFile.vaultPath();
      if (path !== undefined && isPrivate(view.settings, path)) {
        throw new NotewellError("invalid", importMessages.isPrivate());
      }
      if (learning.isExcluded(folder)) throw new NotewellError("invalid", importMessages.isExcluded());
      const name = note === "USER" ? undefined : projectName(folder);
      const project = await located(overlay, name ? { ...projectNamed(name), folder } : undefined);
      const known = await knownIn(project);
      for (const statement of memoryFile.statements()) {
        const { text, under } = statement;
        const key = keyOf({ ...statement, date });
        const isKnown = known.has(key) || before.has(key) || before.has(key + scopeOf(project));
        const isLong = text.length > LIMITS.memoryCharacters;
        const problem = isLong
          ? importMessages.entryTooLong({ limit: LIMITS.memoryCharacters })
          : (dangerIn(text) ?? dangerIn(under));
        if (problem) {
          skipped.push({
            path: file,
            reason: importMessages.entryRefused({ text: redactedExcerpt(text, 50), reason: problem }),
          });
        } else if (!isKnown) found.push({ ...statement, note, date, project });
        known.add(key);
      }
    } catch (error) {
      const isAllThereIs = source.memoryFiles.length === 1 && !source.readSkills;
      if (isAllThereIs) {
        throw new NotewellError("invalid", importMessages.cannotImport({ file, cause: causeOf(error) }));
      }
      skipped.push({ path: file, reason: causeOf(error) });
    }
  }
  return found;
}
