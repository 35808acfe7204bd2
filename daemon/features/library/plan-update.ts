import { exactText, type Overlay } from "../../core/changes/overlay.js";
import type { Plan, Planning } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { clashSummary } from "../../core/gate/clashes.js";
import { gateMessages } from "../../core/gate/messages.js";
import type { ProposalOf } from "../../core/gate/proposal.js";
import { sentences } from "../../core/i18n.js";
import { type MergedSkillFile, mergeSkillFile } from "../../core/skills/merge-skill-file.js";
import { digestOf } from "../../core/skills/origin.js";
import { type Skill, SkillStore } from "../../core/skills/skill-store.js";
import { toBase64 } from "../../core/text/base64.js";
import { diffOf } from "../../core/text/diff.js";
import { wordForShell } from "../../core/text/shell.js";
import type { Layout } from "../../core/vault/layout.js";
import { fileNameOf, folderOf } from "../../core/vault/paths.js";
import { pendingReviews, writeReview } from "../learning/index.js";
import { libraryMessages } from "./messages.js";
import {
  bytesOf,
  type Origin,
  originOf,
  readOrigin,
  textsOf,
  type Upstream,
  versionOf,
  writeOrigin,
} from "./origin.js";

type Vault = { overlay: Overlay; layout: Layout };

const NOT_TEXT = "(not text)\n";
const shown = (bytes: Uint8Array | undefined) => bytes && (exactText(bytes) ?? NOT_TEXT);

/** Merges a source's version into the overlay. Returns what changed in the source, and where that clashes. */
export async function mergeVersion({ overlay, layout }: Vault, skill: Skill, origin: Origin, version: Upstream) {
  const [texts, arriving] = [textsOf(origin), bytesOf(version)];
  const hashes = new Map(origin.files.map(({ name, hash }) => [name, hash]));
  const clashes: (MergedSkillFile & { name: string })[] = [];
  const diffs: string[] = [];
  for (const name of new Set([...hashes.keys(), ...arriving.keys()])) {
    const inFolder = name === "SKILL.md" ? fileNameOf(skill.path) : name;
    const path = `${folderOf(skill.path)}/${inFolder}`;
    const [theirs, ours, text, hash] = [
      arriving.get(name),
      await overlay.bytes(path),
      texts.get(name),
      hashes.get(name),
    ];
    let base: Uint8Array | undefined = text === undefined ? undefined : new TextEncoder().encode(text);
    if (hash !== undefined) {
      // Of a binary file only the hash is kept, which is enough to tell which side changed it.
      if (theirs && (await digestOf(theirs)) === hash) continue;
      base = ours && (await digestOf(ours)) === hash ? ours : Uint8Array.of(0);
    }
    diffs.push(diffOf(name, hash === undefined ? text : "(an earlier version)\n", shown(theirs)));
    const merged = mergeSkillFile(path, { base, theirs, ours }, layout);
    const isExecutable = version.files.some((file) => file.name === name && file.isExecutable);
    await overlay.write(path, merged.kept, isExecutable);
    if (merged.clash) clashes.push({ name: inFolder, ...merged });
  }
  return { clashes, diff: diffs.filter(Boolean).join("\n") };
}

/** The id of the proposal in which an earlier update of this skill waits for an answer. */
export async function waitingClash({ overlay, layout }: Vault, name: string): Promise<string | undefined> {
  const pending = await pendingReviews(overlay, layout);
  return pending.find(({ proposal }) => proposal.kind === "clash" && proposal.name === name)?.id;
}

/**
 * Takes all that merges. Where the sides clash, the user's words stay and the source's go to review in the same commit,
 * so either answer completes the update.
 */
export async function planUpdate(planning: Planning, wanted: string, version: Upstream): Promise<Plan> {
  const { overlay, layout, id } = planning;
  const skill = await new SkillStore(overlay, layout).named(wanted);
  const { name } = skill;
  const origin = await readOrigin(overlay, skill);
  if (origin?.source !== version.source || origin.path !== version.path) {
    throw new NotewellError("conflict", libraryMessages.changedMeanwhile({ name }));
  }
  const summary = `Update skill ${name} to its source's version ${versionOf(version)}`;
  if (origin.hash === version.hash) return { summary, message: libraryMessages.current({ name }) };
  const waiting = await waitingClash(planning, name);
  if (waiting) throw new NotewellError("conflict", libraryMessages.answerFirst({ name, id: waiting }));

  const { clashes } = await mergeVersion(planning, skill, origin, version);
  await writeOrigin(overlay, skill.path, await originOf(version));
  if (clashes.length > 0) {
    const proposal: ProposalOf<"clash"> = {
      ...{ kind: "clash", by: "rule", reason: "", evidence: [], name, version: versionOf(version) },
      files: clashes.map(({ name: file, kept, clash }) => ({
        name: file,
        kept: kept && toBase64(kept),
        offered: clash?.offered && toBase64(clash.offered),
      })),
    };
    const diff = clashes.map((each) => diffOf(each.name, shown(each.kept), shown(each.clash?.offered))).join("\n");
    await writeReview(planning, proposal, {
      summary: clashSummary(name),
      review: gateMessages.clash(),
      citations: [],
      diff,
    });
  }
  return {
    summary,
    message: sentences(
      libraryMessages.updated({ name, version: versionOf(version) }),
      clashes.length > 0 && libraryMessages.clashed({ files: clashes.map((each) => each.name), id }),
      libraryMessages.toAccept({ names: wordForShell(name) }),
    ),
  };
}
