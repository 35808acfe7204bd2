import { Worker } from "node:worker_threads";
import type { DisplayText } from "../../core/i18n.js";
import { MEGABYTE } from "../../core/limits.js";
import { codeOf } from "../../core/system-errors.js";
import type { PdfText } from "../../kernel/ports/pdf-reader.js";
import { connectRpc, type Packet, type Rpc } from "../../kernel/rpc.js";
import { installation } from "../installation.js";
import { pdfMessages } from "./messages.js";
import { hasRoomAfter, lengthOf, type Pages, textOfPages } from "./pages.js";
import type { CachedText } from "./text-cache.js";
import type { PdfThread } from "./thread.js";

const CHECK_MS = 100;
/** Time without work counts for this much, so that a page that waits for ever is given up too. */
const IDLE_SHARE = 0.1;

export interface ReadLimits {
  /** The processor time that one page may take. */
  pageSeconds: number;
  /** The memory that the process may take besides the file itself. */
  memoryBytes: number;
}

type Extracted = Pick<PdfText, "pages" | "problem">;

let thread: { worker: Worker; rpc: Rpc<PdfThread> } | undefined;

/** Reads the pages that the cache lacks. If it has to give up, the pages before that one are kept. */
export async function extractText(bytes: Uint8Array, cached: CachedText, limits: ReadLimits): Promise<Extracted> {
  const { worker, rpc } = (thread ??= startThread(limits));
  await rpc.ready();
  const pages: Pages = [];
  let [seconds, loggedSeconds] = [0, 0];
  for (const step of cached.steps()) {
    if ("seconds" in step) loggedSeconds = seconds += step.seconds;
    else if (step.page === pages.length + 1 && pages.push(step.lines)) loggedSeconds = seconds = 0;
  }
  let problem: DisplayText | undefined;
  const giveUp = (reason: DisplayText) => {
    problem ??= reason;
    rpc.$close();
  };
  const maxMemory = limits.memoryBytes + bytes.length;
  // Processor time is counted, because a busy or sleeping computer is not the file's fault.
  let usage = process.cpuUsage();
  const watch = setInterval(() => {
    const { user, system } = process.cpuUsage(usage);
    usage = process.cpuUsage();
    seconds += Math.max((user + system) / 1e6, (IDLE_SHARE * CHECK_MS) / 1000);
    if (seconds >= loggedSeconds + 1) {
      cached.log({ seconds: seconds - loggedSeconds });
      loggedSeconds = seconds;
    }
    if (process.memoryUsage.rss() > maxMemory) giveUp(pdfMessages.outOfMemory());
    if (seconds > limits.pageSeconds) {
      giveUp(pdfMessages.tooSlow({ page: pages.length + 1, seconds: limits.pageSeconds }));
    }
  }, CHECK_MS);

  try {
    const opened = await rpc.open(bytes);
    if (typeof opened !== "number") return { pages: [], problem: opened.problem };
    let length = pages.reduce((sum, lines) => sum + lengthOf(lines), 0);
    while (pages.length < opened && hasRoomAfter(pages, length)) {
      const lines = await rpc.lines(pages.length + 1);
      cached.log({ page: pages.push(lines), lines });
      length += lengthOf(lines);
      loggedSeconds = seconds = 0;
    }
    if (pages.length < opened) problem = pdfMessages.tooLong({ pages: pages.length });
    await rpc.close();
  } catch (error) {
    const isHeapFull = codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY";
    problem ??= isHeapFull ? pdfMessages.outOfMemory() : pdfMessages.damaged({ cause: String(error) });
    thread = undefined;
    await worker.terminate();
  } finally {
    clearInterval(watch);
  }
  return textOfPages(pages, problem);
}

function startThread({ memoryBytes }: ReadLimits) {
  const resourceLimits = { maxOldGenerationSizeMb: memoryBytes / MEGABYTE };
  const worker = new Worker(installation.pdfThread, { resourceLimits });
  const rpc = connectRpc<PdfThread>(
    {},
    {
      // birpc puts a call's arguments in `a`. A file's bytes are handed over, because a copy would double their memory.
      post: (packet: Packet & { a?: unknown[] }) =>
        worker.postMessage(packet, packet.a?.[0] instanceof Uint8Array ? [packet.a[0].buffer as ArrayBuffer] : []),
      listen: (receive) => worker.on("message", receive),
    },
  );
  worker.on("error", (error) => rpc.$close(error)).on("exit", () => rpc.$close());
  return { worker, rpc };
}
