import type { VaultPath } from "../../core/vault/paths.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { ForgottenNote } from "./api.js";
import type { ReadingDeps } from "./deps.js";
import { DEFAULT_LIMIT, forgottenNotes } from "./resurface.js";
import { recordShown } from "./shown-notes.js";

/** What later features may call. */
export interface ReadingService {
  /** Forgotten notes that may be named and quoted in a commit. Neither end of a pair is private or kept out of git. */
  forgottenToCommit(view: VaultView): Promise<ForgottenNote[]>;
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
      const { policy } = view;
      return notes
        .filter(({ path, because }) => isOpen(path) && isOpen(because.path))
        .map(({ because, ...note }) => ({
          ...note,
          heading: policy.mask(note.heading, note.path),
          text: policy.mask(note.text, note.path),
          because: { path: because.path, text: policy.mask(because.text, because.path) },
        }));
    },
    recordShown: (paths) => recordShown(deps, paths),
  };
}
