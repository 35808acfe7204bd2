import { sentences } from "../../../core/i18n.js";
import { readProperties } from "../../../core/notes/properties.js";
import { linesOf } from "../../../core/text/lines.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import type { Finding } from "../../../kernel/finding.js";
import type { TidyDeps } from "../deps.js";
import { idOf } from "../ids.js";
import { tidyMessages } from "../messages.js";
import { outsideGitAmong } from "../outside-git.js";
import { cut } from "../preview.js";
import { archiveCopyChange, mayArchive } from "./archive-copy.js";
import { duplicatePairs, type Pair } from "./pairs.js";

const KIND = "duplicate";
const MAX_FINDINGS = 100;
const PREVIEW = { lines: 4, length: 140 };

const keyOf = ({ keep, copy }: Pair) => [keep, copy].sort().join("\n");

export async function duplicateFindings(deps: TidyDeps, declined: Set<string>): Promise<Finding[]> {
  const view = deps.openView();
  const pairs = (await duplicatePairs(deps)).filter((pair) => !declined.has(idOf({ kind: KIND, key: keyOf(pair) })));
  const findings: Finding[] = [];
  for (const pair of pairs.sort((a, b) => b.covered - a.covered || (a.copy < b.copy ? -1 : 1))) {
    if (findings.length === MAX_FINDINGS) break;
    if (!(await mayArchive(view, pair))) continue;
    const { keep, copy, covered } = pair;
    const overlay = view.overlay();
    const trimmedLines = async (path: string) =>
      linesOf((await overlay.readable(path)) ?? "").map((line) => line.trim());
    const kept = new Set(["", "---", ...(await trimmedLines(keep))]);
    const lines = await trimmedLines(copy);
    const bodyStart = readProperties(lines).lineCount;
    const own = [...lines.slice(bodyStart), ...lines.slice(0, bodyStart)].filter((line) => !kept.has(line));
    const shown = own.slice(0, PREVIEW.lines).map((line) => `-${cut(line, 0, PREVIEW.length)}`);
    const key = keyOf(pair);
    const apply = async () => {
      // The notes that the copy links to may list it under "Linked from".
      const { links, backlinks } = await deps.index.links(copy);
      const near = [...new Set([...backlinks, ...links])].filter(
        (path) => path !== copy && /\.(md|canvas)$/i.test(path),
      );
      const ignored = await outsideGitAmong(deps, view, near);
      const linking = near.filter((path) => !ignored.has(path));
      return deps.writes.submit(archiveCopyChange, { finding: idOf({ kind: KIND, key }), keep, copy, linking });
    };
    findings.push({
      kind: KIND,
      key,
      paths: [copy, keep],
      title: tidyMessages.repeats(
        noteNameOf(copy) === noteNameOf(keep) ? pair : { copy: noteNameOf(copy), keep: noteNameOf(keep) },
      ),
      why: sentences(
        tidyMessages.covered({ percent: Math.floor(100 * covered), copy, keep }),
        own.length > 0 && tidyMessages.ownLines({ lines: own.length }),
      ),
      fix: tidyMessages.archive({ copy, folder: `${view.layout.archive}/Duplicates`, keep }),
      ...(own.length > 0 && { preview: [`@@ ${copy}`, ...shown].join("\n") }),
      // A note that differs in many lines is more often a version kept on purpose, such as a published one.
      worth: (0.7 * covered ** 2) / (1 + own.length / 30),
      apply,
    });
  }
  return findings;
}
