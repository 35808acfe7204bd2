import * as z from "zod";
import { LIMITS } from "../../../daemon/core/limits.js";
import { PENDING_USES } from "../../../daemon/core/skills/uses.js";
import { DEVICES } from "../../../daemon/core/vault/layout.js";
import type { VaultPath } from "../../../daemon/core/vault/paths.js";
import { parseSharedKeys, sharedProgressPath } from "../../../daemon/features/learning/index.js";
import type { LearningPlatform } from "../../../daemon/features/learning/platform.js";
import type { SkillsPlatform } from "../../../daemon/features/skills/platform.js";
import { writeMessages } from "../../../daemon/kernel/writes/messages.js";
import { inboxRiskOf } from "../../../daemon/portable/git/inbox-risks.js";
import type { LocalFolder } from "./local-folder.js";
import { unavailable } from "./messages.js";
import { noTranscripts } from "./no-computer.js";

/** Another program may bring a device's progress at any time, and Obsidian sends no event for a hidden file. */
const PROGRESS_RECHECK_MS = 60_000;

const textOf = (bytes: Uint8Array | undefined) => new TextDecoder().decode(bytes);
const bytesOf = (text: string) => (text === "" ? undefined : new TextEncoder().encode(text));

/** The side of learning that reads the vault's files. `head` moves whenever a sync brings other devices' progress. */
export function learningFiles(
  { files, workTree }: LocalFolder,
  deviceId: string,
  head: () => Promise<string | undefined>,
) {
  let others = { at: -Infinity, head: undefined as string | undefined, keys: [] as string[] };

  return {
    ...noTranscripts,
    /** Every round of learning starts with this call, and then asks for the other devices' progress without waiting. */
    async openRepository() {
      const now = await head();
      if (now === others.head && performance.now() - others.at < PROGRESS_RECHECK_MS) return;
      const devices = (await workTree.list(DEVICES)).folders.filter((device) => device !== deviceId);
      const read = (device: string) => files.read(sharedProgressPath(device)).catch(() => undefined);
      const keys = (await Promise.all(devices.map(read))).flatMap((bytes) => parseSharedKeys(textOf(bytes)));
      others = { at: performance.now(), head: now, keys };
    },
    handledByOtherDevices: () => others.keys,

    async editIgnoreRules(folder, edit) {
      const path = `${folder}/.gitignore`;
      const before = await files.read(path);
      const after = edit(textOf(before));
      if (after === textOf(before) || (await files.replace({ path, before, after: bytesOf(after) })) === "written") {
        return;
      }
      throw unavailable(writeMessages.keptChanging());
    },

    async whyUnsafeToCommit(path) {
      const stats = await files.stat(path);
      if (!stats || stats.isFolder) return undefined;
      // A phone can only read a file whole, so a large one is judged by its name.
      const bytes = (stats.size <= LIMITS.noteBytes && (await files.read(path))) || new Uint8Array();
      return inboxRiskOf(path, (length) => bytes.subarray(0, length));
    },
  } satisfies Partial<LearningPlatform>;
}

/** The side of skills that reads the vault's files. The uses that are not committed yet are this device's own record. */
export function skillFiles({ files, workTree, state }: LocalFolder) {
  const pending = state.open("skills/pending-uses", z.object({ lines: z.string().default("") }));

  async function entriesBelow(folder: VaultPath): Promise<VaultPath[]> {
    const listed = await workTree.list(folder);
    const below = await Promise.all(listed.folders.map((name) => entriesBelow(`${folder}/${name}`)));
    return [
      ...[...listed.files, ...listed.folders].map((name) => `${folder}/${name.normalize("NFC")}`),
      ...below.flat(),
    ];
  }

  const platform: Pick<SkillsPlatform, "entriesBelow" | "writePendingUses"> = {
    entriesBelow,
    writePendingUses: (text, mode) =>
      pending.update((data) => (data.lines = (mode === "append" ? data.lines : "") + text)),
  };
  const read = (path: VaultPath) =>
    path === PENDING_USES ? Promise.resolve(bytesOf(pending.read().lines)) : files.read(path);
  return { platform, read };
}
