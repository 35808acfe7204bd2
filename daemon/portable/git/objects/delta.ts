import { joinBytes } from "./ids.js";

const MAX_COPY = 0x10000;
const MAX_INSERT = 0x7f;

export function applyDelta(base: Uint8Array, delta: Uint8Array): Uint8Array {
  let at = 0;
  const readSize = () => {
    let size = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) size += ((byte = delta[at++]!) & 0x7f) * scale;
    return size;
  };
  const readPresent = (bits: number) => {
    let value = 0;
    for (let scale = 1; bits > 0; bits >>= 1, scale *= 256) if (bits & 1) value += delta[at++]! * scale;
    return value;
  };
  if (readSize() !== base.length) throw new RangeError("a delta does not fit its base");
  const result = new Uint8Array(readSize());
  for (let written = 0; at < delta.length;) {
    const command = delta[at++]!;
    const start = command & 0x80 ? readPresent(command & 15) : at;
    const part =
      command & 0x80
        ? base.subarray(start, start + (readPresent((command >> 4) & 7) || MAX_COPY))
        : delta.subarray(start, (at += command));
    result.set(part, written);
    written += part.length;
  }
  return result;
}

function sizeBytes(size: number): Uint8Array {
  const bytes = [];
  for (; size >= 128; size >>>= 7) bytes.push((size & 0x7f) | 0x80);
  return Uint8Array.of(...bytes, size);
}

/** A delta from its parts in order: ranges of the base, and new bytes. */
export function writeDelta(baseSize: number, size: number, parts: ({ start: number; end: number } | Uint8Array)[]) {
  const commands = [sizeBytes(baseSize), sizeBytes(size)];
  for (const part of parts) {
    if (part instanceof Uint8Array) {
      for (let at = 0; at < part.length; at += MAX_INSERT) {
        const piece = part.subarray(at, at + MAX_INSERT);
        commands.push(Uint8Array.of(piece.length), piece);
      }
    } else {
      for (let at = part.start; at < part.end; at += MAX_COPY) {
        const length = Math.min(MAX_COPY, part.end - at);
        commands.push(Uint8Array.of(0xbf, at, at >>> 8, at >>> 16, at >>> 24, length, length >>> 8));
      }
    }
  }
  return joinBytes(commands);
}
