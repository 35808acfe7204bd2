import { sentences } from "../../../core/i18n.js";
import { localDate } from "../../../core/notes/dates.js";
import { fileNameOf, type VaultPath, withoutExtension } from "../../../core/vault/paths.js";
import type { Finding } from "../../../kernel/finding.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { TidyDeps } from "../deps.js";
import { tidyMessages } from "../messages.js";
import { outsideGitAmong } from "../outside-git.js";
import type { Move } from "../platform.js";
import { previewOf } from "../preview.js";
import { type BrokenLink, type BrokenLinkDeps, brokenLinks } from "./broken-links.js";
import { repairChange, repairLinks } from "./repair.js";

export type LinkDeps = BrokenLinkDeps & Pick<TidyDeps, "history" | "writes" | "now">;

/** The broken links that may be repaired, and those in notes outside git, where a repair could not be undone. */
export async function repairable(deps: LinkDeps, view: VaultView, moves: Move[][]) {
  // A proposal is checked again when it is accepted, and an archived copy is kept as it was.
  const isLive = ({ note }: BrokenLink) =>
    note === view.layout.superseded || !["review", "archive"].includes(view.layout.kindOf(note));
  const all = (await brokenLinks(deps, moves)).filter(isLive);
  const paths = [...new Set(all.flatMap(({ note, to }) => [note, to]))];
  const ignored = await outsideGitAmong(deps, view, paths);
  // The new name of a file that is kept out of git must not be written into one that is committed.
  const nameable = all.filter(({ to }) => !ignored.has(to));
  return {
    links: nameable.filter(({ note }) => !ignored.has(note)),
    outsideGit: nameable.filter(({ note }) => ignored.has(note)),
  };
}

/** One finding for each rename, and one for all the files that moved between the same two folders. */
export async function linkFindings(deps: LinkDeps, moves: Move[][]): Promise<(Finding & { date?: string })[]> {
  const view = deps.openView();
  const { links, outsideGit } = await repairable(deps, view, moves);
  const resolver = await deps.index.resolver();
  const groups = new Map<string, BrokenLink[]>();
  for (const link of links) if (!groups.get(keyOf(link))?.push(link)) groups.set(keyOf(link), [link]);

  const findings = [];
  for (const [key, group] of groups) {
    const repair = { links: group.map(({ note, target, to }) => ({ note, target, to })) };
    const overlay = view.overlay();
    const done = await repairLinks({ overlay, layout: view.layout }, resolver, repair);
    if (done.links === 0) continue;
    const { cause } = group[0]!;
    const left = new Set(outsideGit.filter((link) => keyOf(link) === key).map(({ note }) => note)).size;
    findings.push({
      kind: "broken-link" as const,
      // Dismissing one note's move must not hide the next note that moves between the same two folders.
      key: movedFiles(group) > 1 ? key : `${cause.from}\n${cause.to}`,
      paths: [...new Set([...done.notes, cause.to])],
      title: titleOf(group, done.links),
      why: sentences(
        whyOf(group, localDate(cause.date ? new Date(cause.date) : deps.now())),
        left > 0 && tidyMessages.outsideGit({ notes: left }),
      ),
      fix: tidyMessages.repair({ links: done.links, notes: done.notes.length }),
      preview: previewOf(overlay.edits()),
      worth: (group[0]!.isSure ? 0.9 : 0.75) + 0.1 * (1 - 1 / done.links),
      apply: () => deps.writes.submit(repairChange, repair),
      ...(cause.date && { date: cause.date }),
    });
  }
  return findings;
}

/** What differs between two paths once their shared ending is cut off. For a rename, that is both whole paths. */
function stepOf({ from, to }: BrokenLink["cause"]): [VaultPath, VaultPath] {
  const [before, after] = [from.split("/"), to.split("/")];
  while (before.length > 0 && before.at(-1) === after.at(-1)) for (const parts of [before, after]) parts.pop();
  return [before.join("/"), after.join("/")];
}

const keyOf = ({ cause }: BrokenLink) => stepOf(cause).join("\n");
const movedFiles = (group: BrokenLink[]) => new Set(group.map(({ cause }) => cause.to)).size;

function titleOf(group: BrokenLink[], links: number) {
  const { note, cause } = group[0]!;
  if (movedFiles(group) > 1) return tidyMessages.brokeWithFolder({ links, folder: `${stepOf(cause)[1]}/` });
  const name = withoutExtension(fileNameOf(cause.from));
  return note === cause.to && group[0]!.to !== note
    ? tidyMessages.brokeIn({ links, name })
    : tidyMessages.brokeTo({ links, name });
}

function whyOf(group: BrokenLink[], date: string) {
  const { cause } = group[0]!;
  const files = movedFiles(group);
  const [from, to] = stepOf(cause);
  if (files > 1) return tidyMessages.folderMoved({ files, from: `${from}/`, to: `${to}/`, date });
  return tidyMessages[cause.how === "renamed" ? "renamed" : "textMoved"]({ from: cause.from, to: cause.to, date });
}
