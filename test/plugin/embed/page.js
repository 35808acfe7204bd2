// The app's embedding adapters on a page, with the real embedding thread in a worker.
/* global window, Worker */
import { english } from "../../../daemon/core/i18n.js";
import { pack } from "../../../daemon/core/recall/vectors.js";
import { appEmbedding } from "../../../obsidian-plugin/engine/app/embedder.js";
import { vectorDatabase } from "../../../obsidian-plugin/engine/embed/vector-database.js";
import { Threads } from "../../../obsidian-plugin/engine/threads.js";

function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

const workers = new Map();
const host = {
  unpack: async () => new Uint8Array(await (await fetch("/runtime.wasm")).arrayBuffer()),
  send: (request) => window.send(request).then(({ body, ...reply }) => ({ ...reply, body: bytesOf(body) })),
  startThread: (id) =>
    new Promise((resolve) => {
      const worker = new Worker("/thread.js");
      workers.set(id, worker);
      worker.onmessage = () => resolve((worker.onmessage = ({ data }) => threads.receive(id, data)));
    }),
  toThread: (id, packet) => workers.get(id)?.postMessage(packet),
  endThread: (id) => (workers.get(id).terminate(), workers.delete(id)),
};
const threads = new Threads(host);

const state = {
  open(name, schema) {
    const read = () => schema.parse(JSON.parse(localStorage.getItem(name) ?? "{}"));
    const update = (change, data = read()) => (change(data), localStorage.setItem(name, JSON.stringify(data)));
    return { read, update };
  },
};
const catalog = { revision: 0, segments: [], passageCount: 0, notesWhere: () => [] };
const noNotes = { catalog, read: (query) => query(catalog) };

Object.assign(window, {
  pack,
  vectorDatabase,
  workers,
  async openVault(choices) {
    const options = { cache: "vault", isPhone: true };
    window.semantic = await appEmbedding({ host, threads, options }, noNotes, choices, state);
  },
  meaning() {
    const { semantic, semanticReason = "" } = window.semantic.status();
    return `${semantic} ${english(semanticReason)}`.trim();
  },
});
