import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import type { ModelHost, OnnxRuntime } from "../../portable/embed/model-host.js";
import { installation } from "../installation.js";
import { diskModelFiles } from "./disk-model-files.js";

const MAX_THREADS = 4;

/** The native runtime is several times faster, but a build holds it for one system only, and some systems have none. */
export async function nodeHost(): Promise<ModelHost> {
  const runtime = await nativeRuntime().catch(async () => {
    const { wasmRuntime } = await import("../../portable/embed/wasm-runtime.js");
    return wasmRuntime(await readFile(installation.wasmRuntime), diskModelFiles);
  });
  return { files: diskModelFiles, runtime };
}

async function nativeRuntime(): Promise<OnnxRuntime> {
  const { InferenceSession, Tensor } = (await import("onnxruntime-node")).default;
  const openSession = (path: string) =>
    InferenceSession.create(path, {
      intraOpNumThreads: Math.min(MAX_THREADS, availableParallelism()),
      logSeverityLevel: 3,
      // A thread that spins while it waits takes a core from the daemon. On a busy machine, it doubles the time of a run.
      extra: { session: { intra_op: { allow_spinning: "0" } } },
    });
  return { Tensor, openSession };
}
