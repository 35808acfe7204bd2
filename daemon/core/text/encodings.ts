/** Gives nothing for an encoding that is unknown, or bytes that break its rules. With `lossy`, those become U+FFFD. */
export function decodeAs(bytes: Uint8Array, encoding: string, mode?: "lossy"): string | undefined {
  try {
    // Texts that say GB2312 or GBK use the whole of its successor.
    const decoder = new TextDecoder(/^gb/i.test(encoding) ? "gb18030" : encoding, { fatal: mode !== "lossy" });
    // In one piece, some Node versions read Windows-1252 as Latin-1 and lose its quotes and dashes.
    return encoding === "utf-8" ? decoder.decode(bytes) : decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** Whether bytes that were read as UTF-8, with losses, are damaged UTF-8 and not another encoding. */
export function isMostlyUtf8(lossy: string): boolean {
  const timesOf = (pattern: RegExp) => lossy.match(pattern)?.length ?? 0;
  return timesOf(/[^\0-\x7f\uFFFD]/g) > 3 * timesOf(/\uFFFD/g);
}

/** How much of a file a guess at its encoding looks at. */
export const SAMPLE_BYTES = 64 * 1024;

type Utf16 = "utf-16le" | "utf-16be";

export function utf16ByMark([first, second]: Uint8Array): Utf16 | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

/** For JSON, XML and HTML. They start with ASCII, so a zero tells even without a mark. */
export function utf16ByStart(bytes: Uint8Array): Utf16 | undefined {
  const [first, second] = bytes;
  if (first && second === 0) return "utf-16le";
  return first === 0 && second ? "utf-16be" : utf16ByMark(bytes);
}
