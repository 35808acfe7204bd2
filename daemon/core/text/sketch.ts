import { fingerprint } from "./hash.js";
import { linesOf } from "./lines.js";

const SKETCHED_LINES = 8;
/** Most of Notewell's notes have these lines, so they would make any two short ones look alike. */
const COMMON_LINES = ["---", "## Current understanding", "## Linked from", "%% Notewell keeps this list. %%"];

const linesIn = (text: string) => [...new Set(linesOf(text).map((line) => line.trim()))].filter(Boolean);

/** Fingerprints of a text's longest lines. They identify the text after it has been moved and lightly edited. */
export function sketchOf(text: string): number[] {
  return linesIn(text)
    .filter((line) => !COMMON_LINES.includes(line))
    .sort((a, b) => b.length - a.length)
    .slice(0, SKETCHED_LINES)
    .map(fingerprint);
}

export const lineFingerprints = (text: string) => new Set(linesIn(text).map(fingerprint));

export function holdsMostOf(text: string, sketch: number[]): boolean {
  const lines = lineFingerprints(text);
  return sketch.length > 0 && 2 * sketch.filter((line) => lines.has(line)).length >= sketch.length;
}
