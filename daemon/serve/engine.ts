import { Engine } from "../engine/engine.js";
import { chatPlatform } from "../features/chat/node/index.js";
import { parserThread } from "../features/feeds/node/parser-thread.js";
import { Parser } from "../features/feeds/parser.js";
import type { SyncReport } from "../features/sync/service.js";
import { readTemplate } from "../features/vault/node/template.js";
import type { Device } from "../node/disk/device.js";
import { indexThreads } from "../node/disk/index-threads.js";
import type { VaultFolder } from "../node/disk/vault-folder.js";
import { indexMessages } from "../kernel/indexing/messages.js";
import { ProcessEmbedder } from "../node/embed/embedder.js";
import { isSemanticOff, modelChoiceOf } from "../node/embed/model-source.js";
import type { LazyRepository } from "../node/git/lazy-repository.js";
import { collectGarbageSooner } from "../node/heap.js";
import { installation } from "../node/installation.js";
import { DeviceModels } from "../node/llm/device-models.js";
import { PdfProcess } from "../node/pdf/pdf-process.js";
import { diskParts, type DiskParts } from "./disk-parts.js";

interface EngineOptions {
  now?: () => Date;
  onSync?: (report: SyncReport) => void;
}

/** The engine of a daemon or a command, which does its heavy work in other processes and threads. */
export class VaultEngine extends Engine<DiskParts> {
  readonly repository: LazyRepository;

  constructor(
    readonly vault: VaultFolder,
    readonly device: Device,
    { now = () => new Date(), onSync }: EngineOptions = {},
  ) {
    const parts = diskParts(vault, device, {
      now,
      readTemplate,
      chat: chatPlatform({ vault, device }),
      models: new DeviceModels(device, now),
      embedder: new ProcessEmbedder(modelChoiceOf(device), installation.embedWorker),
      embedding: { offReason: isSemanticOff(device) ? indexMessages.semanticOff() : undefined },
      openParser: (stopping) => new Parser(() => parserThread(installation.feedWorker), stopping),
      reduceMemoryUse: collectGarbageSooner,
      pdfs: new PdfProcess(vault, installation.pdfWorker),
      indexWorkers: indexThreads(installation.indexWorker),
    });
    super(parts, onSync);
    this.repository = parts.repository;
  }
}
