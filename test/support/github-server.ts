import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

// A stand-in for GitHub's MCP server, with its tools' names, arguments and reply shapes. Like the real one, it leaves out
// empty fields, replaces an issue's whole label set, and strips HTML from the comments that it returns.

export const TOKEN = "test-token-of-the-stand-in";
export const BOT = "guardian-account";

const [text, number] = [{ type: "string" }, { type: "number" }];
const oneOf = (...values) => ({ type: "string", enum: values });
const paged = { page: number, perPage: { type: "number", maximum: 100 } };
const pageOf = (items, { page = 1, perPage = 30 }) => items.slice((page - 1) * perPage, page * perPage);
const newestFirst = (items, field) => items.toSorted((a, b) => b[field].localeCompare(a[field]) || b.number - a.number);

function found(items, field, value) {
  const item = items.find((each) => each[field] === value);
  if (!item) throw new Error("404 Not Found");
  return item;
}

const shownIssue = ({ labels, thread, ...rest }) => ({
  ...rest,
  ...(labels.length > 0 && { labels }),
  ...(thread.length > 0 && { comments: thread.length }),
});
const shownPull = (pull) => ({ ...pull, files: undefined, checks: undefined, statuses: undefined, thread: undefined });
const shownComment = (comment) => ({ ...comment, body: comment.body.replace(/<!--[^]*?-->|<\/?\w+>/g, "") });

/** Each tool's own arguments, those that it requires, and what it does in a repository. */
const toolsAt = (now) => ({
  list_issues: [
    {
      state: oneOf("OPEN", "CLOSED"),
      orderBy: oneOf("CREATED_AT", "UPDATED_AT"),
      direction: oneOf("ASC", "DESC"),
      since: text,
      after: text,
      perPage: paged.perPage,
    },
    [],
    ({ issues }, { state, since = "", orderBy = "CREATED_AT", after = "0", perPage = 30 }) => {
      const all = newestFirst(issues, orderBy.toLowerCase()).filter(
        (each) => (!state || each.state === state) && each.updated_at >= since,
      );
      const end = Number(after) + perPage;
      const pageInfo = { hasNextPage: end < all.length, endCursor: String(end) };
      return { issues: all.slice(Number(after), end).map(shownIssue), totalCount: all.length, pageInfo };
    },
  ],
  issue_read: [
    { method: oneOf("get"), issue_number: number },
    ["method", "issue_number"],
    ({ issues }, input) => {
      const issue = found(issues, "number", input.issue_number);
      return { ...shownIssue(issue), state: issue.state.toLowerCase() };
    },
  ],
  issue_write: [
    {
      method: oneOf("create", "update"),
      issue_number: number,
      labels: { type: "array", items: text },
      state: text,
      body: text,
    },
    ["method"],
    ({ issues }, { issue_number: id, labels }) => {
      Object.assign(found(issues, "number", id), { labels, updated_at: now() });
      return { id: String(id) };
    },
  ],
  list_pull_requests: [
    {
      state: oneOf("open", "closed", "all"),
      sort: oneOf("created", "updated"),
      direction: oneOf("asc", "desc"),
      ...paged,
    },
    [],
    ({ pulls }, { state = "open", sort = "created", ...input }) =>
      pageOf(
        newestFirst(pulls, `${sort}_at`).filter((each) => [each.state, "all"].includes(state)),
        input,
      ).map(shownPull),
  ],
  pull_request_read: [
    { method: oneOf("get", "get_files", "get_comments", "get_status", "get_check_runs"), pullNumber: number, ...paged },
    ["method", "pullNumber"],
    ({ pulls }, input) => {
      const pull = found(pulls, "number", input.pullNumber);
      return {
        get: shownPull(pull),
        get_files: pageOf(pull.files, input),
        get_comments: pageOf(pull.thread, input).map(shownComment),
        get_status: {
          state: "pending",
          total_count: pull.statuses.length,
          ...(pull.statuses.length > 0 && { statuses: pull.statuses }),
        },
        get_check_runs: { total_count: pull.checks.length, check_runs: pageOf(pull.checks, input) },
      }[input.method];
    },
  ],
  add_issue_comment: [
    { issue_number: number, body: text },
    ["issue_number", "body"],
    ({ issues, pulls }, { issue_number: id, body }) => {
      const { thread } = found([...issues, ...pulls], "number", id);
      thread.push({ id: id * 1000 + thread.length, body, user: { login: BOT }, updated_at: now() });
      return { id: String(thread.at(-1).id) };
    },
  ],
  update_issue_comment: [
    { comment_id: { type: "integer" }, body: text },
    ["comment_id", "body"],
    ({ pulls }, { comment_id: id, body }) => {
      Object.assign(
        found(
          pulls.flatMap(({ thread }) => thread),
          "id",
          id,
        ),
        { body, updated_at: now() },
      );
      return { id: String(id) };
    },
  ],
  list_commits: [
    { path: text, since: text, ...paged },
    [],
    ({ commits }, { path = "", since = "", ...input }) =>
      pageOf(
        commits.filter(
          ({ commit, files }) => commit.author.date >= since && files.some(({ filename }) => filename.startsWith(path)),
        ),
        input,
      ).map((each) => ({ ...each, files: undefined })),
  ],
  get_commit: [
    { sha: text },
    ["sha"],
    ({ commits }, { sha }) =>
      found(
        commits.map((each) => ({ ...each, short: each.sha.slice(0, sha.length) })),
        "short",
        sha,
      ),
  ],
  get_file_contents: [
    { path: text },
    [],
    ({ commits }, { path = "/" }) => {
      const folder = path === "/" ? "" : path.replace(/\/?$/, "/");
      const inside = commits
        .flatMap(({ files }) => files.map(({ filename }) => filename))
        .filter((name) => name.startsWith(folder));
      const paths = new Set(inside.map((name) => folder + name.slice(folder.length).split("/")[0]));
      return [...paths].map((each) => ({ path: each, type: inside.includes(each) ? "file" : "dir" }));
    },
  ],
  merge_pull_request: [{ pullNumber: number }, ["pullNumber"], () => ({ merged: true })],
});

export const fileAdding = (filename, ...lines) => ({
  filename,
  status: "added",
  additions: lines.length,
  patch: [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)].join("\n"),
});

function newRepository(name, now) {
  const [issues, pulls, commits] = [[], [], []];
  const opened = () => ({
    number: issues.length + pulls.length + 1,
    user: { login: "visitor" },
    created_at: now(),
    updated_at: now(),
    thread: [],
  });
  const newSha = () => crypto.randomUUID().replaceAll("-", "").padEnd(40, "0");
  return {
    ...{ issues, pulls, commits },
    openIssue: (title, more = {}) =>
      issues[issues.push({ ...opened(), title, state: "OPEN", labels: [], ...more }) - 1],
    openPull(title, files, more = {}) {
      const pull = {
        ...opened(),
        title,
        state: "open",
        draft: false,
        head: { sha: newSha() },
        files,
        checks: [],
        statuses: [],
        ...more,
      };
      pulls.push(Object.assign(pull, { html_url: `https://github.com/${name}/pull/${pull.number}` }));
      return pull;
    },
    push: (pull, files) => Object.assign(pull, { files, head: { sha: newSha() }, updated_at: now() }),
    commit(message, files) {
      const [sha, author] = [newSha(), { name: "Maintainer", date: now() }];
      commits.unshift({
        sha,
        html_url: `https://github.com/${name}/commit/${sha}`,
        commit: { message, author, committer: author },
        files,
      });
      return commits[0];
    },
  };
}

/** Serves MCP over HTTP on loopback. `without` names tools that an older release lacks. */
export async function githubServer(clock, { without = [] } = {}) {
  const now = () => clock.now.toISOString();
  const [repositories, calls] = [new Map(), []];
  const tools = Object.entries(toolsAt(now))
    .filter(([name]) => !without.includes(name))
    .map(([name, [properties, required, run]]) => ({
      name,
      description: name.replaceAll("_", " "),
      inputSchema: {
        type: "object",
        properties: { owner: text, repo: text, ...properties },
        required: ["owner", "repo", ...required],
      },
      run(input) {
        const repository = repositories.get(`${input.owner}/${input.repo}`);
        if (!repository) throw new Error("Could not resolve to a Repository");
        return run(repository, input);
      },
    }));
  tools.push({
    name: "get_me",
    description: "get me",
    inputSchema: { type: "object", properties: {}, required: [] },
    run: () => ({ login: BOT }),
  });

  function call({ name, arguments: input = {} }) {
    calls.push({ name, ...input });
    try {
      const { inputSchema, run } = found(tools, "name", name);
      const wrong =
        inputSchema.required.find((field) => !(field in input)) ??
        Object.keys(input).find(
          (field) =>
            !inputSchema.properties[field] || inputSchema.properties[field].enum?.includes(input[field]) === false,
        );
      if (wrong) throw new Error(`bad parameter: ${wrong}`);
      return { content: [{ type: "text", text: JSON.stringify(run(input)) }] };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: error.message }] };
    }
  }
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "github-mcp-server", version: "0" },
    }),
    "tools/list": () => ({ tools }),
    "tools/call": call,
  };
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
    if (request.method !== "POST") return void response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return void response.writeHead(202).end();
    const answer = methods[method]
      ? { result: methods[method](params) }
      : { error: { code: -32601, message: "Method not found" } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    calls,
    writes: () => calls.filter(({ name }) => /write|comment|merge/.test(name)),
    repository: (name) => repositories.set(name, newRepository(name, now)).get(name),
  };
}
