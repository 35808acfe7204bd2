import * as z from "zod";
import { NotewellError } from "../../../core/errors.js";
import { parsedOr } from "../../../core/json-fields.js";
import { excerpt } from "../../../core/text/script.js";
import type { Arguments, ToolSession, ToolsService } from "../../tools/index.js";
import { guardianMessages } from "../messages.js";
import * as replies from "./replies.js";
import { fullName, type Repository } from "./repository.js";

/** Which repository, and through which of this device's servers. */
export interface Target extends Repository {
  server: string;
}

/** `isCut` is true if there were more pages than we read. */
export interface Listed<Item> {
  items: Item[];
  isCut: boolean;
}

/** Pages are kept small, because every item comes with its whole text or patch. */
const PER_PAGE = 30;
const MAX_PAGES = 10;
const MAX_MS = 300_000;

/** Reads one repository through GitHub's MCP tools. No caller can name another. */
export class GitHub {
  readonly name: string;
  private login: Promise<string> | undefined;

  constructor(
    private readonly session: ToolSession,
    readonly target: Target,
  ) {
    this.name = fullName(target);
  }

  /** A tool's id and arguments, for this repository. */
  callOf(tool: string, input: Arguments) {
    const { server, owner, repo } = this.target;
    return { tool: `${server}/${tool}`, arguments: { ...input, owner, repo } };
  }

  /** The account that the token belongs to. */
  me(): Promise<string> {
    return (this.login ??= this.session
      .read(`${this.target.server}/get_me`, {})
      .then((text) => parseReply("get_me", replies.account, text).login));
  }

  /** Newest first. `since` is compared with each issue's last change. */
  async issues(filter: { state?: "OPEN"; since: Date }): Promise<Listed<replies.Issue>> {
    const query = { ...filter, since: filter.since.toISOString(), orderBy: "CREATED_AT", direction: "DESC" };
    const items = [];
    for (let page = 0, cursor = {}; page < MAX_PAGES; page++) {
      const reply = await this.read("list_issues", replies.issuePage, { ...query, ...cursor, perPage: PER_PAGE });
      items.push(...reply.issues);
      if (!reply.pageInfo.hasNextPage) return { items, isCut: false };
      cursor = { after: reply.pageInfo.endCursor };
    }
    return { items, isCut: true };
  }

  /** Fails unless the token can see the repository, and gives the token's account. */
  async verify(): Promise<string> {
    await this.read("list_issues", replies.issuePage, { perPage: 1 });
    return this.me();
  }

  issue(number: number) {
    return this.read("issue_read", replies.issue, { method: "get", issue_number: number });
  }

  /** The last changed first. */
  pullRequests(state: "open" | "closed", since = new Date(0)) {
    const isRecent = ({ updated_at: time = Infinity }: replies.PullRequest) => time >= since.getTime();
    const query = { state, sort: "updated", direction: "desc" };
    return this.pages("list_pull_requests", replies.pullRequests, query, isRecent);
  }

  pullRequest(pullNumber: number) {
    return this.read("pull_request_read", replies.pullRequest, { method: "get", pullNumber });
  }

  files(pullNumber: number) {
    return this.pages("pull_request_read", replies.changedFiles, { method: "get_files", pullNumber });
  }

  comments(pullNumber: number) {
    return this.pages("pull_request_read", replies.comments, { method: "get_comments", pullNumber });
  }

  /** GitHub Actions reports check runs, and many other services report statuses. */
  async checks(pullNumber: number): Promise<{ failing: string[]; isPending: boolean }> {
    const runs = await this.pages("pull_request_read", replies.checkRuns, { method: "get_check_runs", pullNumber });
    const statuses = await this.read("pull_request_read", replies.statuses, { method: "get_status", pullNumber });
    const all = [
      ...runs.items.map(({ name, status, conclusion }) => ({
        name,
        state: status === "completed" ? conclusion : "pending",
      })),
      ...statuses.map(({ context, state }) => ({ name: context, state })),
    ];
    const failing = all.filter(({ state }) => ["failure", "error", "timed_out"].includes(state));
    return {
      failing: [...new Set(failing.map(({ name }) => name))].sort(),
      isPending: all.some(({ state }) => state === "pending"),
    };
  }

  /** The default branch's, newest first. */
  commits(filter: { path?: string; since: Date }) {
    const isRecent = ({ commit }: replies.Commit) => (commit.committer.date ?? Infinity) >= filter.since.getTime();
    return this.pages("list_commits", replies.commits, filter.path ? { path: filter.path } : {}, isRecent);
  }

  commit(sha: string) {
    return this.read("get_commit", replies.commit, { sha });
  }

  folder(path: string) {
    return this.read("get_file_contents", replies.folderEntries, { path: path.replace(/\/?$/, "/") });
  }

  /** Reads pages until they end, or reach an item that is too old. */
  private async pages<Item>(
    tool: string,
    schema: z.ZodType<Item[]>,
    input: Arguments,
    isRecent: (item: Item) => boolean = () => true,
  ): Promise<Listed<Item>> {
    const items = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const found = await this.read(tool, schema, { ...input, page, perPage: PER_PAGE });
      items.push(...found.filter(isRecent));
      if (found.length < PER_PAGE || !isRecent(found.at(-1)!)) return { items, isCut: false };
    }
    return { items, isCut: true };
  }

  private async read<Reply>(name: string, schema: z.ZodType<Reply>, input: Arguments): Promise<Reply> {
    const call = this.callOf(name, input);
    return parseReply(name, schema, await this.session.read(call.tool, call.arguments));
  }
}

/** For work outside a skill's run, which has no connection yet. */
export async function withGitHub<T>(
  outside: Pick<ToolsService, "open">,
  target: Target,
  work: (github: GitHub) => Promise<T>,
) {
  const session = outside.open(AbortSignal.timeout(MAX_MS));
  return work(new GitHub(session, target)).finally(() => session.close());
}

function parseReply<Reply>(tool: string, schema: z.ZodType<Reply>, text: string): Reply {
  const reply = schema.safeParse(text.trim() === "null" ? null : parsedOr(text, text));
  if (reply.success) return reply.data;
  throw new NotewellError("invalid", guardianMessages.strangeReply({ tool, start: excerpt(text, 80) }));
}
