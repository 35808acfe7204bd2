import * as z from "zod";
import { english } from "../../core/i18n.js";
import { defineTool, type Tool } from "../../kernel/tools.js";
import { OUTSIDE_RUN, type OutsideCall } from "../skills/index.js";
import { KINDS, SEVERITIES } from "./api.js";
import type { GuardianDeps } from "./deps.js";
import { GitHub } from "./github/github.js";
import { findCommits, showCommit, showFolder } from "./history.js";
import { guardianMessages } from "./messages.js";
import { Records } from "./records.js";
import { daysOf, styleOptionsOf, targetOf } from "./settings.js";
import { checkPulls } from "./style/check-pulls.js";
import { styleMessages } from "./style/messages.js";
import { labelsOf } from "./triage/labels.js";
import { Triage } from "./triage/triage.js";
import { weekIn } from "./week.js";

const githubOf = ({ session, skill, parameters }: OutsideCall) => new GitHub(session, targetOf(skill, parameters));
const nothing = z.object({});

/** The tools of the guardian's skills. None takes a repository, a label or a comment's text from the model. */
export function guardianTools(deps: Pick<GuardianDeps, "now" | "state" | "outside">): Tool[] {
  const { now, outside } = deps;
  const triages = new WeakMap<OutsideCall, Promise<Triage>>();
  function triageOf(call: OutsideCall): Promise<Triage> {
    const { skill, parameters } = call;
    const triage =
      triages.get(call) ??
      new Triage(githubOf(call), new Records(deps), labelsOf(skill)).load(now(), daysOf(skill, parameters));
    triages.set(call, triage);
    return triage;
  }

  /** Each skill names its server, so a tool that two servers have is not lacking, though its bare name is ambiguous. */
  const tool = <Input>({ uses = [], ...rest }: Omit<Tool<OutsideCall, Input>, "audience">) =>
    defineTool({
      ...rest,
      audience: OUTSIDE_RUN,
      get uses() {
        return uses.filter((name) => outside.list().filter((each) => each.name === name).length < 2);
      },
    });

  return [
    tool({
      name: "unsorted_issues",
      description: "Lists the repository's recent open issues that nobody has sorted yet.",
      uses: ["list_issues"],
      input: nothing,
      run: async (call) => (await triageOf(call)).show(),
    }),
    tool({
      name: "sort_issues",
      description: "Records a verdict on each listed issue, and asks for its labels. Only a bug has a severity.",
      uses: ["issue_read", "issue_write"],
      input: z.object({
        verdicts: z.array(
          z.object({ number: z.int(), kind: z.enum([...KINDS, "unsure"]), severity: z.enum(SEVERITIES).nullish() }),
        ),
      }),
      run: async (call, { verdicts }) => {
        const triage = await triageOf(call);
        const decided = verdicts.map((verdict) => triage.decide(verdict));
        call.writes.push(...decided.flatMap(({ write }) => write ?? []));
        return decided.map(({ reply }) => reply).join("\n");
      },
    }),
    tool({
      name: "check_pull_requests",
      description: "Checks the style of each pull request that has changed, and asks to add or update its one comment.",
      uses: ["get_me", "list_pull_requests", "pull_request_read", "add_issue_comment"],
      input: nothing,
      run: async (call) => {
        const github = githubOf(call);
        const options = styleOptionsOf(call.skill, github.target.server, outside);
        const { text, writes } = await checkPulls(github, new Records(deps), options, now());
        call.writes.push(...writes.filter(({ key }) => !call.writes.some((each) => each.key === key)));
        return text || english(styleMessages.nothingNew({ repository: github.name }));
      },
    }),
    tool({
      name: "repository_week",
      description:
        "Counts and lists the last seven days' issues, pull requests and commits, and what needs a decision.",
      uses: ["list_issues", "list_pull_requests", "list_commits"],
      input: nothing,
      run: (call) => weekIn(githubOf(call), labelsOf(call.skill), outside.writes(), now()),
    }),
    tool({
      name: "find_commits",
      description:
        "Lists recent commits, newest first: those that touch a path, and whose message has any of the words.",
      uses: ["list_commits"],
      input: z.object({
        path: z.string().default("").describe("A file or folder. Empty for the whole repository."),
        words: z.array(z.string()).default([]),
        days: z.int().min(1).max(10_000).default(30),
      }),
      run: (call, query) => {
        const github = githubOf(call);
        const found = outside.find(`${github.target.server}/list_commits`);
        // An older server would ignore the path, and every commit would seem to touch it.
        if (query.path && "tool" in found && !("path" in Object(found.tool.inputSchema.properties))) {
          return Promise.resolve(english(guardianMessages.noPathFilter()));
        }
        return findCommits(github, query, now());
      },
    }),
    tool({
      name: "show_commit",
      description: "Gives a commit's whole message and the files that it changed.",
      uses: ["get_commit"],
      input: z.object({ sha: z.string().regex(/^[\da-f]{7,64}$/) }),
      run: (call, { sha }) => showCommit(githubOf(call), sha),
    }),
    tool({
      name: "show_folder",
      description: "Lists the files and folders in one folder of the repository. An empty path is its top.",
      uses: ["get_file_contents"],
      input: z.object({ path: z.string().default("") }),
      run: (call, { path }) => showFolder(githubOf(call), path),
    }),
  ];
}
