import { asLiteral, webLink } from "../../../core/safety/literal.js";
import { excerpt } from "../../../core/text/script.js";
import type { Commit, Issue, PullRequest } from "./replies.js";

/** A stranger's line as Markdown that only shows it. Chats and Obsidian would make a link of a bare address. */
export const asTitle = (text: string) => asLiteral(excerpt(text.replace(/\b[a-z]+:\/\/|\bwww\./gi, ""), 120));

/** `list_issues` gives no address. GitHub forwards this one to a pull request too. */
export function threadLink(repository: string, { number, title, html_url: address }: Issue | PullRequest): string {
  return `${webLink(`#${number}`, address || `https://github.com/${repository}/issues/${number}`)} ${asTitle(title)}`;
}

export function commitLink(repository: string, { sha, html_url: address, commit }: Commit): string {
  const link = webLink(sha.slice(0, 7), address || `https://github.com/${repository}/commit/${sha}`);
  return `${link} ${asTitle(commit.message.split("\n")[0]!)}`;
}
