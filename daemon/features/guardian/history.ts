import { DAY_MS, localDate } from "../../core/notes/dates.js";
import { clipped } from "../../kernel/model/material.js";
import type { GitHub } from "./github/github.js";
import { asTitle, commitLink } from "./github/links.js";
import type { Commit } from "./github/replies.js";

const MAX = { commits: 40, files: 40, entries: 150, message: 2000 };

function commitLine(repository: string, each: Commit): string {
  const { name, date } = each.commit.author;
  return `${commitLink(repository, each)} (${asTitle(name)}${date ? `, ${localDate(new Date(date))}` : ""})`;
}

export async function findCommits(
  github: GitHub,
  { path, words, days }: { path: string; words: string[]; days: number },
  now: Date,
): Promise<string> {
  const since = new Date(now.getTime() - days * DAY_MS);
  const { items, isCut } = await github.commits({ path: path.replace(/^\.?\/+|\/+$/g, ""), since });
  const found = items.filter(
    ({ commit }) =>
      words.length === 0 || words.some((word) => commit.message.toLowerCase().includes(word.toLowerCase())),
  );
  const lines = found.slice(0, MAX.commits).map((each) => `- ${commitLine(github.name, each)}`);
  const searched = isCut
    ? `Only the newest ${items.length} commits were searched.`
    : `Searched since ${localDate(since)}.`;
  return `${searched} ${found.length} match, of which ${lines.length} follow.\n${lines.join("\n")}`;
}

export async function showCommit(github: GitHub, sha: string): Promise<string> {
  const found = await github.commit(sha);
  const files = found.files.slice(0, MAX.files).map((file) => `${file.filename} +${file.additions} -${file.deletions}`);
  const rest = found.files.length > files.length ? ["… and more files"] : [];
  const message = clipped(found.commit.message, MAX.message);
  return [commitLine(github.name, found), "", message, "", ...files, ...rest].join("\n");
}

export async function showFolder(github: GitHub, folder: string): Promise<string> {
  const entries = (await github.folder(folder)).map(({ path, type }) => (type === "dir" ? `${path}/` : path));
  return [`${entries.length} entries:`, ...entries.slice(0, MAX.entries)].join("\n");
}
