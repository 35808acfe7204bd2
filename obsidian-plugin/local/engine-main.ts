import { NotewellError } from "../../daemon/core/errors.js";
import { renderAll } from "../../daemon/core/i18n.js";
import { Catalog } from "../../daemon/core/index/catalog.js";
import type { DailyFormat } from "../../daemon/core/notes/daily-notes.js";
import { recall } from "../../daemon/core/recall/recall.js";
import { understand } from "../../daemon/core/recall/request/search.js";
import { Layout } from "../../daemon/core/vault/layout.js";
import { Indexer } from "../../daemon/kernel/indexing/indexer.js";
import type { IndexSettings } from "../../daemon/kernel/ports/note-source.js";
import { connectRpc, type Packet } from "../../daemon/kernel/rpc.js";
import { ObsidianNoteSource } from "./note-source.js";
import type { EngineApi, IndexOptions, VaultApi } from "./protocol.js";
import { SegmentDatabase } from "./segment-database.js";

declare const enginePort: MessagePort;

let opened: { source: ObsidianNoteSource; indexer: Indexer<IndexSettings> } | undefined;
let dailyFormats: DailyFormat[] = [];

function open({ cache, isPhone }: IndexOptions, folder: string) {
  const source: ObsidianNoteSource = new ObsidianNoteSource(vault, folder, () => indexer.progress);
  const indexer = new Indexer(source, new SegmentDatabase(cache, isPhone), undefined, {
    formats: () => dailyFormats,
    datesOf: (paths, formats) => vault.dailyDates(paths, formats),
  });
  return { source, indexer };
}

/** The daemon's own indexer and ranking, with no embedding model. */
const engine: EngineApi = {
  async sweep(options, folder, formats) {
    const { source, indexer } = (opened ??= open(options, folder));
    source.folder = folder;
    dailyFormats = formats;
    await indexer.refresh();
    if (indexer.failure) throw new NotewellError("unavailable", indexer.failure);
    void indexer.save();
    return source.leftOut;
  },

  async recall(request) {
    const query = async (catalog: Catalog) => recall(catalog, await understand(catalog, request, new Date()));
    const found = await (opened?.indexer.read(query) ?? query(new Catalog(new Layout(""))));
    return renderAll(found, request.language ?? "en");
  },
};

const vault = connectRpc<VaultApi>(engine, {
  post: (packet) => enginePort.postMessage(packet),
  listen: (receive) => (enginePort.onmessage = ({ data }: MessageEvent<Packet>) => receive(data)),
});
