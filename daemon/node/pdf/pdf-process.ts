import { type ChildProcess, fork } from "node:child_process";
import { detailOf } from "../../core/errors.js";
import { LIMITS, MEGABYTE } from "../../core/limits.js";
import type { PdfReader, PdfText } from "../../kernel/ports/pdf-reader.js";
import { connectRpc, type Rpc } from "../../kernel/rpc.js";
import type { FoundFile } from "../disk/scan.js";
import type { VaultFolder } from "../disk/vault-folder.js";
import type { ReadLimits } from "./extract-text.js";
import { pdfMessages } from "./messages.js";
import { cacheFolderOf, pruneTexts } from "./text-cache.js";
import type { PdfWorker } from "./worker.js";

const READ_LIMITS: ReadLimits = { pageSeconds: 30, memoryBytes: 1536 * MEGABYTE };

/** Reads PDFs in another process, so that ending it frees all its memory and a crash spares the daemon. */
export class PdfProcess implements PdfReader {
  private running: { child: ChildProcess; rpc: Rpc<PdfWorker> } | undefined;

  constructor(
    private readonly vault: VaultFolder,
    private readonly workerFile: string,
    private readonly limits = READ_LIMITS,
  ) {}

  async read({ file, size }: FoundFile): Promise<PdfText | "gone"> {
    if (size > LIMITS.pdfBytes) {
      const sizes = { size: Math.ceil(size / MEGABYTE), limit: LIMITS.pdfBytes / MEGABYTE };
      return { key: 0, pages: [], problem: pdfMessages.tooLarge(sizes) };
    }
    try {
      return await (this.running ??= this.start()).rpc.read(file, cacheFolderOf(this.vault), this.limits);
    } catch (error) {
      this.stop();
      return { key: 0, pages: [], problem: pdfMessages.readerFailed({ cause: detailOf(error) }), mustReread: true };
    }
  }

  keepOnly(keys: () => ReadonlySet<number>): Promise<void> {
    return pruneTexts(this.vault, keys);
  }

  stop(): void {
    this.running?.rpc.$close();
    this.running?.child.kill();
    this.running = undefined;
  }

  private start() {
    const child = fork(this.workerFile, {
      // The process gets none of the user's keys, and the engine itself refuses to run text as code.
      env: { SystemRoot: process.env.SystemRoot, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      execArgv: ["--disallow-code-generation-from-strings"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const rpc = connectRpc<PdfWorker>(
      {},
      { post: (packet) => child.send(packet), listen: (receive) => child.on("message", receive) },
    );
    child.on("error", (error) => rpc.$close(error));
    child.on("exit", (code, signal) => rpc.$close(new Error(signal ?? `exit code ${code}`)));
    return { child, rpc };
  }
}
