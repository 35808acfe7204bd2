import { join } from "node:path";
import * as z from "zod";
import { excerpt } from "../../core/text/script.js";
import type { CommitDescription } from "../../kernel/ports/history.js";
import { readJsonIfValid, sha256, writeAtomically } from "../disk/files.js";
import { filtersOf, plainForm, storedForm } from "./filters.js";
import type { Repository } from "./repository.js";
import { MAX_TRAILER, messageFor } from "../../portable/git/trailers.js";

const optional = z.string().exactOptional();
const words = z.object({
  summary: z.string(),
  subject: optional,
  text: optional,
  reason: optional,
  evidence: optional,
  quote: optional,
});
type Words = z.infer<typeof words>;

/**
 * Builds the commit message. Git's filters do not apply to messages, so if a filter encrypts any of the commit's files,
 * we seal the message: its words go through the same filter, and are stored in one trailer.
 */
export async function messageOfCommit(
  repository: Repository,
  description: CommitDescription,
  encrypted: string[],
): Promise<string> {
  if (encrypted[0] === undefined) return messageFor(description);
  const { summary, subject, text, reason, evidence, quote, ...open } = description;
  const json = JSON.stringify({ summary, subject, text, reason, evidence, quote }, (_, value: unknown) =>
    typeof value === "string" ? excerpt(value, MAX_TRAILER) : value,
  );
  const sealed = (await storedForm(repository, encrypted[0], Buffer.from(`${json}\n`))).toString("base64");
  remember(repository, sealed, json);
  // The subject trailer stays, with a placeholder, because lessons are found by searching for it.
  return messageFor({
    ...open,
    summary: `Notewell: ${open.action}`,
    ...(subject !== undefined && { subject: "sealed" }),
    sealed,
  });
}

/** Decrypts a sealed message, if this clone has the key. `paths` are the files of its commit. */
export async function unseal(repository: Repository, sealed: string, paths: string[]): Promise<Words | undefined> {
  const known = readJsonIfValid(fileOf(repository, sealed), words);
  if (known) return known;
  const input = Buffer.from(sealed, "base64");
  const id = await repository.git.text(["hash-object", "-w", "--no-filters", "--stdin"], { input });
  // The commit's files may have different keys.
  const byFilter = new Map([...(await filtersOf(repository, paths))].reverse().map(([path, { name }]) => [name, path]));
  for (const path of byFilter.values()) {
    try {
      const json = (await plainForm(repository, path, id)).toString();
      const found = words.parse(JSON.parse(json));
      remember(repository, sealed, json);
      return found;
    } catch {
      // This filter has another key, or none.
    }
  }
  return undefined;
}

/** Decrypted messages are cached, because each takes two programs to decrypt, and every learning run reads all lessons. */
const fileOf = ({ stateFolder }: Repository, sealed: string) =>
  join(stateFolder, "unsealed", sha256(sealed).slice(0, 32));

function remember(repository: Repository, sealed: string, json: string): void {
  writeAtomically(fileOf(repository, sealed), json, 0o600);
}
