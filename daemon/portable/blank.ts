/** A power cut leaves a file that was not flushed with no bytes, or with zeros in their place. */
export const isBlank = (bytes: Uint8Array | undefined) => bytes?.every((byte) => byte === 0) ?? false;
