import { NotewellError } from "../../core/errors.js";
import { changeIdOf } from "../../core/memory/remember.js";
import { requireNoKey } from "../../core/safety/typed-keys.js";
import { toVaultPath } from "../../core/vault/paths.js";
import type { Implementation } from "../../kernel/feature.js";
import type { Files } from "../../kernel/ports/files.js";
import type { Commit, History } from "../../kernel/ports/history.js";
import type { ChangeType } from "../../kernel/writes/change-type.js";
import { UnsavedNotes } from "../../kernel/writes/unsaved-notes.js";
import { WriteQueue } from "../../kernel/writes/write-queue.js";
import { type CaptureReply, type Change, VAULT_OPERATIONS } from "./api.js";
import { ask } from "./ask/ask.js";
import { captureChange, forgetChange, undoChange } from "./changes.js";
import { recallDeeply } from "./deep/deep.js";
import { filingFor } from "./filing.js";
import { type MemoryDeps, memoryOperations } from "./memory.js";
import { vaultMessages } from "./messages.js";
import type { ModelDeps } from "./model/open-model.js";
import { runRecall } from "./recall.js";
import { digestTimeChange, privateFolderChange } from "./settings.js";

const DEFAULT_LOG_LENGTH = 50;

type Vault = Implementation<typeof VAULT_OPERATIONS>;
export type CaptureInput = Parameters<Vault["capture"]>[0];

export interface VaultDeps extends ModelDeps, MemoryDeps {
  files: Pick<Files, "storedName" | "stat">;
  history: Pick<History, "log">;
  writes: WriteQueue;
  unsaved: UnsavedNotes;
  /** Captures a text that holds web addresses, together with their pages. It returns nothing for any other text. */
  captureWithPages: (input: CaptureInput) => Promise<CaptureReply | undefined>;
}

export function vaultOperations(deps: VaultDeps): Vault {
  const { files, history, index, writes, unsaved, captureWithPages } = deps;
  /** A change that is still waiting has no commit to undo, so it is cancelled instead. */
  const cancelOrSubmit = async (type: ChangeType<{ target: string }>, target: string) =>
    (await writes.cancel(changeIdOf(target))) ?? writes.submit(type, { target });

  return {
    recall: ({ deep, ...request }) => (deep ? recallDeeply(deps, request) : runRecall(deps, request)),
    ask: (request) => ask(deps, request),

    links: async ({ path: given }) => {
      const path = toVaultPath(given);
      // This throws for a path that leads outside the vault.
      files.storedName(path);
      const note = await index.find(path);
      if (note) return { path: note.path, ...(await index.links(note.path)), tags: note.tags.toSorted() };
      const cause = (await index.skipReason(path)) ?? vaultMessages.checkPath();
      throw new NotewellError("not-found", vaultMessages.notIndexed({ given, cause }));
    },

    log: async ({ path: given = "", limit = DEFAULT_LOG_LENGTH }) => {
      const path = toVaultPath(given);
      let commits = await history.log(limit, path === "" ? undefined : files.storedName(path));
      if (commits.length === 0 && path !== "") {
        commits = await history.log(limit, files.storedName((await index.find(path))?.path ?? `${path}.md`));
      }
      return { changes: commits.map(changeOf) };
    },

    capture: async ({ text, topic }) => {
      requireNoKey(text, topic);
      const withPages = await captureWithPages({ text, topic });
      if (withPages) return withPages;
      // Someone who got no answer sends the same words again. The index cannot know a thought that is still in the journal.
      const earlier = (await writes.pending.all()).find(
        ({ request, problem }) => request.action === "capture" && request.isOwner && request.text === text && !problem,
      );
      const filing = await filingFor(index, text, topic);
      return writes.submit(captureChange, { text, filing, isOwner: true }, earlier);
    },

    ...memoryOperations(deps),
    forget: ({ id }) => cancelOrSubmit(forgetChange, id.trim()),
    undo: ({ id }) => cancelOrSubmit(undoChange, id.trim()),

    "settings/show": () => {
      const { privateFolders, digestAt } = deps.openView().settings;
      return Promise.resolve({ privateFolders, digestAt });
    },
    "settings/private": (input) => writes.submit(privateFolderChange, input),
    "settings/digest": (input) => writes.submit(digestTimeChange, input),

    unsaved: ({ editor, paths }) => {
      unsaved.report(editor, paths.map(toVaultPath));
      return Promise.resolve({ paths: unsaved.all() });
    },
  };
}

function changeOf({ id, actor, agent, date, summary, paths, action, undoes }: Commit): Change {
  return { id, actor: agent ?? actor, agent, date, summary, paths, action, undoes };
}
