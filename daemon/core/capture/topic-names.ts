import type { Layout } from "../vault/layout.js";
import { foldedPath, type VaultPath } from "../vault/paths.js";

/** What all spellings of a topic share. A gap between two digits counts, because "1-2" is not "12". */
export function topicKey(name: string): string {
  return foldedPath(name.normalize("NFKC"))
    .replace(/[\s_#/‐-―-]+/g, " ")
    .replace(/(\d) (?=\d)/g, "$1-")
    .replaceAll(" ", "");
}

/** The existing topic that a name means. If the vault has several spellings, the nearest wins, and then the first. */
export function topicAmong(topics: string[], wanted: string): string | undefined {
  const spellings = topics.filter((topic) => topicKey(topic) === topicKey(wanted)).sort();
  return (
    spellings.find((topic) => topic === wanted) ??
    spellings.find((topic) => foldedPath(topic) === foldedPath(wanted)) ??
    spellings[0]
  );
}

export const topicsOf = (layout: Layout, paths: VaultPath[]) => [
  ...new Set(paths.flatMap((path) => layout.topicOf(path) ?? [])),
];

/** Whether the note is one that gets filed under a topic: a thought or a kept article. */
export const isFilable = (layout: Layout, path: VaultPath) =>
  /\.md$/i.test(path) && ["thought", "article"].includes(layout.kindOf(path));
