/** `scripts/build-plugin.js` makes this module. */
declare module "packed-parts" {
  /** `unpack-main.ts` with all that it imports, as one function that refers to nothing outside itself. */
  export function unpacker(port: MessagePort): void;
  /** For each part, a function whose body is one comment: the part, compressed with Zstandard and written in base 85. */
  export const parts: Record<import("../engine/protocol.js").PackedName, () => void>;
}
