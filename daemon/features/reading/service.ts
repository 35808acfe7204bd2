import type { VaultPath } from "../../core/vault/paths.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { ReadingDeps } from "./deps.js";
import { DEFAULT_LIMIT, forgottenNotes } from "./resurface.js";
import { recordShown } from "./shown-notes.js";

/** What later features may call. */
export interface ReadingService {
  /** Forgotten notes that may be named and quoted in a commit. Neither end of a pair is private or kept out of git. */
  forgottenToCommit(view: VaultView): Promise<{ path: VaultPath; date: string; text: string; because: VaultPath }[]>;
  /** Call it once the user can see these notes, so that they do not come back tomorrow. */
  recordShown(paths: VaultPath[]): void;
}

export function readingService(deps: ReadingDeps): ReadingService {
  return {
    async forgottenToCommit(view) {
      await view.followPrivate();
      const known = new Set(await deps.index.paths());
      const kept = await view.exposure.keptFromRemote([...known]);
      // The policy is read at each call, because a private folder can move during a wait.
      const isOpen = (path: VaultPath) => known.has(path) && !kept.has(path) && !view.policy.isPrivate(path);
      const notes = await forgottenNotes(deps, view, { limit: DEFAULT_LIMIT, isOpen });
      const found = [];
      for (const { path, date, text, because } of notes) {
        // A passage may link to a note that is kept out of git, and a quote would then name it.
        const isQuotable = !(await deps.index.links(path)).links.some((linked) => kept.has(linked));
        found.push({ path, date, text: isQuotable ? text : "", because: because.path });
      }
      return found
        .filter(({ path, because }) => isOpen(path) && isOpen(because))
        .map((note) => ({ ...note, text: view.policy.mask(note.text, note.path) }));
    },
    recordShown: (paths) => recordShown(deps, paths),
  };
}
