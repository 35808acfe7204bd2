import { parentPort, workerData } from "node:worker_threads";
import { connectRpc } from "../../kernel/rpc.js";
import { FolderWatcher, type WatchEvents, type WatchOrder } from "./folder-watcher.js";

const daemon = connectRpc<WatchEvents>(
  {},
  { post: (packet) => parentPort!.postMessage(packet), listen: () => undefined },
);

new FolderWatcher(workerData as WatchOrder, {
  changed: (path) => void daemon.changed.asEvent(path),
  ready: () => void daemon.ready.asEvent(),
  failed: (problem) => void daemon.failed.asEvent(problem),
});
