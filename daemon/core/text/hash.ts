/** A 53-bit fingerprint for cache keys. It is quick and needs no platform code, but does not resist forgery. */
export function fingerprint(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul((high << 13) ^ (high >>> 19) ^ unit, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** The fingerprint as ten letters and digits, for ids that are written into notes. */
export function shortHash(...parts: (string | number | undefined)[]): string {
  return fingerprint(parts.join("\0")).toString(36).padStart(10, "0").slice(-10);
}
