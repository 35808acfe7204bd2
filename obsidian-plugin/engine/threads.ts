import { connectRpc, type Packet, type Rpc } from "../../daemon/kernel/rpc.js";
import type { HostApi, ThreadName } from "./protocol.js";

export interface Thread<Remote extends object> {
  remote: Rpc<Remote>;
  /** Ends the thread at once, and rejects the calls under way. */
  end(): void;
}

/** The engine's other workers, which the main thread starts for it. */
export class Threads {
  private readonly receivers = new Map<number, (packet: Packet) => void>();
  private lastId = 0;

  constructor(private readonly host: Rpc<HostApi>) {}

  start<Remote extends object>(name: ThreadName, local: object = {}): Thread<Remote> {
    const [{ host }, id] = [this, ++this.lastId];
    const started = host.startThread(id, name);
    const fail = (error: Error) => remote.$close(error);
    const remote: Rpc<Remote> = connectRpc<Remote>(local, {
      post: (packet) => started.then(() => host.toThread(id, packet)).catch(fail),
      listen: (receive) => this.receivers.set(id, receive),
    });
    started.catch(fail);
    const end = () => {
      remote.$close();
      this.receivers.delete(id);
      started.then(() => host.endThread(id)).catch(() => undefined);
    };
    return { remote, end };
  }

  receive(id: number, packet: Packet): void {
    this.receivers.get(id)?.(packet);
  }
}
