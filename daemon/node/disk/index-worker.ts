import { parentPort } from "node:worker_threads";
import { Layout } from "../../core/vault/layout.js";
import { buildSegment } from "../../kernel/indexing/build-segment.js";
import type { BuiltSegment, IndexWorker, OnIndexed } from "../../kernel/ports/index-workers.js";
import { connectRpc, type Packet } from "../../kernel/rpc.js";
import { readNotes } from "./read-note.js";

const REPORT_MS = 200;

let isHalted = false;
let unreported = { files: 0, bytes: 0, since: 0 };

function report(): void {
  void indexer.onIndexed.asEvent(unreported.files, unreported.bytes);
  unreported = { files: 0, bytes: 0, since: performance.now() };
}

function onIndexed(files: number, bytes: number): void {
  unreported.files += files;
  unreported.bytes += bytes;
  if (performance.now() - unreported.since > REPORT_MS) report();
}

const worker: Omit<IndexWorker, "close"> = {
  build: (folder, files) =>
    buildSegment(new Layout(folder), files, { read: readNotes, onIndexed, isHalted: () => isHalted }).finally(report),
  halt: () => void (isHalted = true),
};

const indexer = connectRpc<{ onIndexed: OnIndexed }>(worker, {
  // birpc puts a call's result in `r`. A segment is handed over, because copying it would double its memory.
  post: (packet: Packet & { r?: BuiltSegment }) => parentPort!.postMessage(packet, packet.r && [packet.r.words.buffer]),
  listen: (receive) => parentPort!.on("message", receive),
});
