import { type ChildProcess, fork } from "node:child_process";
import { connectRpc, type Rpc } from "../../kernel/rpc.js";
import { EmbeddingError } from "../../portable/embed/embedding-error.js";
import type { OnDownload } from "../../portable/embed/fetch-model.js";
import { embedMessages } from "../../portable/embed/messages.js";
import type { EmbedWorker } from "./worker.js";

/** The model runs in a process and not a thread, so that ending it frees all its memory and a crash spares the daemon. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private readonly rpc: Rpc<EmbedWorker>;
  private endCause: Error | undefined;

  constructor(file: string, onDownload: OnDownload = () => undefined) {
    // Unless told not to, ONNX Runtime gives the machine an id and reports its use to Microsoft.
    const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1" };
    this.child = fork(file, {
      env,
      serialization: "advanced",
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    this.rpc = connectRpc(
      { onDownload },
      { post: (packet) => this.child.send(packet), listen: (receive) => this.child.on("message", receive) },
    );
    this.child.on("error", (error) => this.fail(error));
    this.child.on("exit", (code, signal) => {
      this.fail(
        new EmbeddingError(signal ? embedMessages.killed({ signal }) : embedMessages.exited({ code: String(code) })),
      );
    });
  }

  get hasEnded(): boolean {
    return this.endCause !== undefined;
  }

  /** The worker's functions. Throws the cause if the process has ended. */
  get remote(): Rpc<EmbedWorker> {
    if (this.endCause) throw this.endCause;
    return this.rpc;
  }

  end(): void {
    this.fail(new EmbeddingError(embedMessages.stopped()));
    this.child.kill();
  }

  private fail(error: Error): void {
    this.rpc.$close((this.endCause ??= error));
  }
}
