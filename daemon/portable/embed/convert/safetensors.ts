import * as z from "zod";
import { EmbeddingError } from "../embedding-error.js";
import { embedMessages } from "../messages.js";

export interface Weight {
  shape: number[];
  /** All the values, or some. Widening a whole vocabulary's table at once would take more memory than a phone has. */
  values: (start?: number, end?: number) => Float32Array;
}

/** Looks a tensor up by name. */
export type Weights = (name: string) => Weight;

const tensorEntry = z.object({
  dtype: z.string(),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

export function readSafetensors(file: Uint8Array): Weights {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const dataStart = 8 + Number(view.getBigUint64(0, true));
  const header = z
    .record(z.string(), z.unknown())
    .parse(JSON.parse(new TextDecoder().decode(file.subarray(8, dataStart))));
  return (name) => {
    const entry = tensorEntry.safeParse(header[name]);
    if (!entry.success) throw new EmbeddingError(embedMessages.missingTensor({ name }));
    const { dtype, shape, data_offsets: offsets } = entry.data;
    if (dtype !== "F32" && dtype !== "BF16") throw new EmbeddingError(embedMessages.unsupportedType({ dtype }));
    const [first, size] = [dataStart + offsets[0], dtype === "F32" ? 4 : 2];
    const values = (start = 0, end = (offsets[1] - offsets[0]) / size) => {
      const bits = new Uint32Array(end - start);
      for (let i = 0, at = first + start * size; i < bits.length; i++, at += size) {
        bits[i] = size === 4 ? view.getUint32(at, true) : view.getUint16(at, true) << 16;
      }
      return new Float32Array(bits.buffer);
    };
    return { shape, values };
  };
}
