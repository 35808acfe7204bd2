import type { InferenceSession, Tensor } from "onnxruntime-web/wasm";

/** ONNX Runtime, native or as WebAssembly. */
export interface OnnxRuntime {
  Tensor: typeof Tensor;
  openSession(path: string): Promise<InferenceSession>;
}

/** A disk, or the app's database. Its paths are joined with `/`. */
export interface ModelFiles {
  read(path: string): Promise<Uint8Array>;
  write(path: string, bytes: Uint8Array): Promise<void>;
}

/** What the process or thread that runs a model needs from its surroundings. */
export interface ModelHost {
  files: ModelFiles;
  runtime: OnnxRuntime;
}

export async function readJson({ files }: ModelHost, path: string): Promise<object> {
  return JSON.parse(new TextDecoder().decode(await files.read(path))) as object;
}
