import { existsSync, statSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import type { NodeHost } from "../../../node/adapters.js";
import { existingFile } from "../../../node/disk/existing-file.js";
import { renameWhenFree } from "../../../node/disk/files.js";
import { scan } from "../../../node/disk/scan.js";
import type { ListedFile, TranscriptFiles } from "../platform.js";
import { dequeueTranscript, queuedTranscripts } from "./transcript-queue.js";
import { Rollouts } from "./transcripts/codex-rollouts.js";
import { stampFrom, stampOf } from "./transcripts/sqlite.js";
import { Transcript } from "./transcripts/transcript.js";
import { real, watchedFolders } from "./watched-folders.js";

export function transcriptFiles(
  { vault, device }: NodeHost,
  agentFolders: () => string[],
  reduceMemoryUse: () => void,
): TranscriptFiles {
  return {
    isAbsolute,
    resolve: (given) => existingFile(vault, given),
    fileOf: (path) => vault.fileOf(path),
    pathInVault: (file) => vault.pathOf(file),
    stat: (file) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const stamp = stampOf(file);
      const modifiedMs = Math.max(stats.mtimeMs, statSync(`${file}-wal`, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      return { isFile: stats.isFile(), isFolder: stats.isDirectory(), size: stats.size, modifiedMs, stamp };
    },
    list: listFiles,
    moveToOriginals: (file, prefix) => {
      const start = join(vault.untracked("originals"), prefix);
      let target = `${start} ${basename(file)}`;
      for (let attempt = 2; existsSync(target); attempt++) target = `${start} (${attempt}) ${basename(file)}`;
      for (const end of ["", "-wal", "-shm"]) if (existsSync(file + end)) renameWhenFree(file + end, target + end);
    },
    watchedFolders: () => watchedFolders(device, vault),
    isAgentFolder: (folder) => agentFolders().map(real).includes(folder),
    queued: () => queuedTranscripts(device, vault.root),
    dequeue: (entry) => dequeueTranscript(device, vault.root, entry),
    createReader: () => {
      const rollouts = new Rollouts();
      return {
        earlierFiles: (file) => rollouts.before(file),
        open: async (file, now) => {
          const transcript = new Transcript(file, now, await rollouts.cutOf(file));
          const [stamp, { size, mtimeMs }] = [stampOf(file), statSync(file)];
          return { transcript, stamp, size, modifiedMs: mtimeMs };
        },
      };
    },
    reduceMemoryUse,
  };
}

async function listFiles(folder: string): Promise<Map<string, ListedFile>> {
  const { files, problems } = await scan({ root: folder, fileOf: (path) => join(folder, path) });
  const listed = new Map<string, ListedFile>();
  for (const [path, { file, size, modifiedMs }] of files) {
    const hasLog = files.has(`${path}-wal`) || problems.has(`${path}-wal`);
    listed.set(path, { file, modifiedMs, stamp: hasLog ? undefined : stampFrom({ size, mtimeMs: modifiedMs }) });
  }
  return listed;
}
