import { NotewellError } from "../../../core/errors.js";
import { confirm } from "../../../node/cli/confirm.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Cli } from "../../cli.js";
import { addServer, allowTools, type ListedServer, listServers } from "../../tools/node/index.js";
import { DEFAULT_SERVER } from "../settings.js";
import { setupMessages as messages } from "./messages.js";
import type { SetupOptions } from "./options.js";
import { askOwnCommand } from "./own-command.js";

const HOSTED = "https://api.githubcopilot.com/mcp/";
/** The name that GitHub's own program reads comes first. */
const TOKEN_VARIABLES = ["GITHUB_PERSONAL_ACCESS_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"] as const;

const READS = [
  ...["get_me", "list_issues", "issue_read", "list_pull_requests", "pull_request_read"],
  ...["list_commits", "get_commit", "get_file_contents"],
];
const WRITES = ["issue_write", "add_issue_comment"];
/** Releases from before September 2026 lack it. */
export const UPDATE_COMMENT = "update_issue_comment";

const offers = ({ tools }: ListedServer, wanted: string) => tools.some(({ name }) => name === wanted);

/** Uses the server that is already there, unless the options describe a new one or a new token. */
export async function connectServer(cli: Cli, command: string[], options: SetupOptions): Promise<ListedServer> {
  if (options.url && command.length > 0) throw new UsageError(messages.urlOrCommand());
  const known = listServers(cli).filter((server) =>
    options.server ? server.name === options.server : offers(server, "pull_request_read"),
  );
  if (known.length > 1) throw new UsageError(messages.whichServer({ names: known.map(({ name }) => name) }));
  const [old] = known;
  const name = old?.name ?? options.server ?? DEFAULT_SERVER;
  const isDescribed = Boolean(options.url) || command.length > 0;
  if (old && !isDescribed && !options.tokenFrom) {
    await askOwnCommand(cli, ["tool", "list", name]);
    return listServers(cli).find((server) => server.name === name)!;
  }
  // Replacing a server drops its permissions, so only one that the owner has named or described is replaced.
  const taken = listServers(cli).find((server) => server.name === name);
  if (taken && (!old || (!isDescribed && taken.source !== new URL(HOSTED).origin))) {
    throw new UsageError(messages.nameTaken({ name }));
  }

  const variables = options.tokenFrom ? [options.tokenFrom] : TOKEN_VARIABLES;
  const token = variables.map((variable) => cli.device.env[variable]?.trim()).find(Boolean);
  if (command.length > 0) {
    return addServer(cli, { name, command, secrets: token ? { [TOKEN_VARIABLES[0]]: token } : {} });
  }
  if (!token) throw new NotewellError("invalid", messages.needsToken());
  const url = options.url ?? HOSTED;
  if (!options.yes && !(await confirm(messages.askConnect({ url }), "yes"))) throw stopped();
  return addServer(cli, { name, url, bearer: token });
}

const stopped = () => new NotewellError("conflict", messages.stopped());

/** Turns on the tools that the guardian calls, and leaves every other as it is. It gives the write tools. */
export async function turnOnTools(cli: Cli, server: ListedServer, { yes }: SetupOptions): Promise<string[]> {
  const missing = [...READS, ...WRITES].filter((name) => !offers(server, name));
  if (missing.length > 0) throw new NotewellError("conflict", messages.lacksTools({ server: server.name, missing }));
  const writes = [...WRITES, ...(offers(server, UPDATE_COMMENT) ? [UPDATE_COMMENT] : [])];
  const areOn = (names: string[], access: string) =>
    server.tools.every((tool) => !names.includes(tool.name) || tool.access === access);
  if (areOn(READS, "read") && areOn(writes, "write")) return writes;
  if (!yes && !(await confirm(messages.askTools({ server: server.name, reads: READS, writes }), "yes"))) {
    throw stopped();
  }
  allowTools(cli, server.name, READS, "read");
  allowTools(cli, server.name, writes, "write");
  return writes;
}
