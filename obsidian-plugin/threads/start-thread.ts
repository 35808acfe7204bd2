import { parts, unpacker } from "packed-parts";
import type { PackedName, ThreadName } from "../engine/protocol.js";

export interface StartedThread {
  post(message: unknown): void;
  end(): void;
}

type Serve = (port: MessagePort) => void;
type Receive = (message: never) => void;

const urlOf = (...source: BlobPart[]) => URL.createObjectURL(new Blob(source, { type: "text/javascript" }));

/** A thread's first message says that it runs, and is not passed on. */
function inWorker(name: string, source: BlobPart, receive: Receive): Promise<StartedThread> {
  const url = urlOf("(", source, ")(self)");
  return new Promise<StartedThread>((resolve, reject) => {
    const worker = new Worker(url, { name: `Notewell ${name}` });
    worker.onerror = ({ message }) => {
      worker.terminate();
      reject(new Error(message));
    };
    worker.onmessage = () => {
      worker.onerror = null;
      worker.onmessage = ({ data }) => receive(data as never);
      resolve({ post: (message) => worker.postMessage(message), end: () => worker.terminate() });
    };
  }).finally(() => URL.revokeObjectURL(url));
}

/** This is for a host that forbids workers. The engine works in short slices either way. */
function onThisThread(serve: Serve, receive: Receive): StartedThread {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => (port1.onmessage = ({ data }) => receive(data as never));
  serve(port2);
  return { post: (message) => port1.postMessage(message), end: () => port1.close() };
}

/** Unpacks one of the parts in `main.js`, off the main thread. */
export async function unpack(name: PackedName): Promise<Uint8Array<ArrayBuffer>> {
  let receive: (bytes: Uint8Array<ArrayBuffer>) => void = () => undefined;
  const unpacked = new Promise<Uint8Array<ArrayBuffer>>((resolve) => (receive = resolve));
  const thread = await inWorker("unpacker", unpacker.toString(), receive).catch(() => onThisThread(unpacker, receive));
  const source = parts[name].toString();
  thread.post(source.slice(source.indexOf("//") + 2, -1).trimEnd());
  return unpacked.finally(() => thread.end());
}

export async function startThread(name: ThreadName, receive: Receive): Promise<StartedThread> {
  const source = await unpack(name);
  return inWorker(name, source, receive).catch(async () => {
    const url = urlOf("export default ", source);
    // eslint-disable-next-line no-unsanitized/method -- The code comes from main.js itself.
    const loaded = (await import(url).finally(() => URL.revokeObjectURL(url))) as { default: Serve };
    return onThisThread(loaded.default, receive);
  });
}
