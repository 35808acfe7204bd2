import { SETTINGS_PATH } from "../core/vault/settings.js";
import type { EngineParts } from "../engine/engine.js";
import { agentFolders, agentsPlatform } from "../features/agents/node/index.js";
import { toolsPlatform } from "../features/tools/node/index.js";
import { feedsPlatform } from "../features/feeds/node/index.js";
import { gatewayPlatform } from "../features/gateway/node/index.js";
import type { Platform } from "../features/index.js";
import { learningPlatform } from "../features/learning/node/index.js";
import { libraryPlatform } from "../features/library/node/index.js";
import { readingPlatform } from "../features/reading/node/index.js";
import { skillsPlatform } from "../features/skills/node/index.js";
import { syncPlatform } from "../features/sync/node/index.js";
import { tidyPlatform } from "../features/tidy/node/index.js";
import { EmbeddingIndexer, type EmbeddingPolicy } from "../kernel/indexing/embedding-indexer.js";
import { Indexer } from "../kernel/indexing/indexer.js";
import type { Embedder } from "../kernel/ports/embedder.js";
import type { IndexWorkers } from "../kernel/ports/index-workers.js";
import type { Models } from "../kernel/ports/models.js";
import type { PdfReader } from "../kernel/ports/pdf-reader.js";
import { storageAdapters } from "../node/adapters.js";
import { dailyNotesOf } from "../node/disk/daily-notes.js";
import type { Device } from "../node/disk/device.js";
import { indexCache } from "../node/disk/index-cache.js";
import { DiskNoteSource } from "../node/disk/note-source.js";
import { noticesOf } from "../node/disk/notices.js";
import type { VaultFolder } from "../node/disk/vault-folder.js";
import { VectorCache } from "../node/disk/vector-cache.js";
import { watchVault } from "../node/disk/watcher.js";
import { gitAgeSource } from "../node/git/ages/source.js";
import { NoteAges } from "../portable/git/queries/ages/note-ages.js";
import { nodeHttp } from "../node/net/node-http.js";

/** What the daemon and the plugin each do in their own way, since only the daemon can start processes and threads. */
export interface Programs extends Pick<Platform, "readTemplate" | "chat"> {
  now: () => Date;
  models: Models;
  embedder: Embedder;
  embedding: EmbeddingPolicy;
  openParser: Platform["feeds"]["openParser"];
  reduceMemoryUse: () => void;
  pdfs?: PdfReader;
  indexWorkers?: IndexWorkers;
}

/** An engine's parts on a real folder and the git program. */
export function diskParts(vault: VaultFolder, device: Device, programs: Programs) {
  const { now, models, readTemplate, chat, reduceMemoryUse } = programs;
  const { repository, privateFolders, ...storage } = storageAdapters(vault, device);
  const indexer = new Indexer(
    new DiskNoteSource(vault, privateFolders, programs.pdfs),
    indexCache(vault),
    programs.indexWorkers,
    dailyNotesOf(vault),
  );
  const host = { vault, device, repository };
  const platform: Platform = {
    readTemplate,
    sync: syncPlatform(host),
    learning: learningPlatform(host, () => agentFolders(device), reduceMemoryUse),
    reading: readingPlatform(host),
    skills: skillsPlatform(host),
    library: libraryPlatform(host),
    feeds: feedsPlatform(host, programs.openParser),
    agents: agentsPlatform(host),
    gateway: gatewayPlatform(host),
    chat,
    tools: toolsPlatform(host),
    tidy: tidyPlatform(host),
  };
  const parts = {
    root: vault.root,
    adapters: {
      ...storage,
      models,
      http: nodeHttp(device.env),
      deviceId: () => device.id,
      now,
    },
    platform,
    indexer,
    semantic: new EmbeddingIndexer(
      indexer,
      programs.embedder,
      (model) => new VectorCache(vault, model),
      programs.embedding,
    ),
    ages: new NoteAges(() => (repository.isOpen ? gitAgeSource(vault, repository.current) : undefined), indexer),
    openRepository: () => repository.tryOpen(),
    storageWarnings: () => [
      ...vault.settingsFile.warnings().map((reason) => ({ path: SETTINGS_PATH, reason })),
      ...noticesOf(vault),
    ],
    watch: (events) => watchVault(vault, events),
    reduceMemoryUse,
  } satisfies EngineParts;
  return { ...parts, repository };
}

export type DiskParts = ReturnType<typeof diskParts>;
