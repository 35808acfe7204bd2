import { connectRpc, type Packet, type Rpc } from "../../daemon/kernel/rpc.js";

/** The build wraps each thread's code in a function that takes this. */
declare const threadPort: MessagePort;

/** False where the app allows no workers, and the code runs on the main thread. */
export const isInWorker = (threadPort as unknown) === globalThis;

/** Serves `local` to whoever started this thread. The first message, which is empty, says that the thread runs. */
export function connectToStarter<Remote extends object>(local: object): Rpc<Remote> {
  threadPort.postMessage(null);
  return connectRpc<Remote>(local, {
    post: (packet) => threadPort.postMessage(packet),
    listen: (receive) => (threadPort.onmessage = ({ data }: MessageEvent<Packet>) => receive(data)),
  });
}
