import * as z from "zod";

// GitHub's server leaves out empty fields, and its releases differ: older ones give a label as an object, newer ones as
// its name. Only what identifies a thing is required.

const text = z.string().catch("");
const login = z
  .object({ login: z.string() })
  .transform((user) => user.login)
  .catch("");
const time = z.string().transform(Date.parse).pipe(z.number()).optional().catch(undefined);
const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);
/** Go writes an empty list as `null`. A list that cannot be read is an error, since a write may rest on it. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const thread = {
  number: z.int(),
  title: text,
  state: text.transform((state) => state.toLowerCase()),
  user: login,
  html_url: text,
  created_at: time,
  updated_at: time,
};

export const issue = z.object({ ...thread, body: text, labels: listOf(label), comments: z.number().catch(0) });
export type Issue = z.infer<typeof issue>;

export const issuePage = z.object({
  issues: listOf(issue),
  pageInfo: z.object({ hasNextPage: z.boolean().catch(false), endCursor: text }),
});

export const pullRequest = z.object({
  ...thread,
  draft: z.boolean().catch(false),
  merged_at: time,
  head: z.object({ sha: z.string().regex(/^[\da-f]{7,64}$/) }),
});
export type PullRequest = z.infer<typeof pullRequest>;
export const pullRequests = listOf(pullRequest);

const changedFile = z.object({
  filename: z.string(),
  status: text,
  additions: z.number().catch(0),
  deletions: z.number().catch(0),
  /** GitHub gives none for a binary or very large file. */
  patch: text,
});
export type ChangedFile = z.infer<typeof changedFile>;
export const changedFiles = listOf(changedFile);

const comment = z.object({ id: z.int(), body: text, user: login, updated_at: text });
export type Comment = z.infer<typeof comment>;
export const comments = listOf(comment);

export const checkRuns = z
  .object({ check_runs: listOf(z.object({ name: text, status: text, conclusion: text })) })
  .transform((reply) => reply.check_runs);
export const statuses = z
  .object({ statuses: listOf(z.object({ context: text, state: text })) })
  .transform((reply) => reply.statuses);

const person = z.object({ name: text, date: time }).catch({ name: "", date: undefined });
export const commit = z.object({
  sha: z.string().regex(/^[\da-f]{7,64}$/),
  html_url: text,
  commit: z.object({ message: text, author: person, committer: person }),
  files: changedFiles,
});
export type Commit = z.infer<typeof commit>;
export const commits = listOf(commit);

export const folderEntries = listOf(z.object({ path: z.string(), type: text }));
export const account = z.object({ login: z.string().min(1) });
