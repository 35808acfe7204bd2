import { Worker } from "node:worker_threads";
import { NotewellError } from "../../../core/errors.js";
import { connectRpc } from "../../../kernel/rpc.js";
import { webMessages } from "../messages.js";
import type { ParserThread, RemoteJobs } from "../parser.js";

const MAX_MEGABYTES = 512;

export function parserThread(program: string): ParserThread {
  const worker = new Worker(program, { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: MAX_MEGABYTES } });
  const remote = connectRpc<RemoteJobs>(
    {},
    { post: (packet) => worker.postMessage(packet), listen: (receive) => worker.on("message", receive) },
  );
  worker.on("error", () => remote.$close(new NotewellError("too-large", webMessages.tooBigToParse())));
  return { remote, end: () => worker.terminate() };
}
