import type { DisplayText } from "../../../core/i18n.js";
import type { Finding } from "../../../core/skills/lint.js";
import { isAgentMade, type SkillFile, toolsOf } from "../../../core/skills/skill.js";
import type { Tool } from "../../../kernel/tools.js";
import type { OutsideTool } from "../../tools/index.js";
import type { SkillsDeps } from "../deps.js";
import { SKILL_RUN } from "./audience.js";
import { OUTSIDE_RUN, type OutsideCall } from "./outside-audience.js";

export interface NeededTools {
  /** The names that reach outside, whether or not this device has them. */
  outsideNames: string[];
  builtIn: Tool<OutsideCall>[];
  fromServers: OutsideTool[];
  namesVaultTool: boolean;
  /** What is missing or off, each with the command that mends it. */
  problems: DisplayText[];
  /** What looks like a server's tool, though no server here has it. It may be an agent's, so a run goes on without it. */
  absent: DisplayText[];
}

const WITH_SERVER = /^[\w-]+\/[\w-]+$/;
/** Servers name their tools with a verb and a noun, as in `list_issues`. Programs such as `pg_dump` have no such verb. */
const LIKE_A_SERVERS =
  /^(?=[a-z\d]+(?:_[a-z\d]+)+$)(?:.*_)?(?:list|get|search|read|fetch|create|add|update|write|post|send)(?:_|$)/;
/** Agents have tools of their own that are named in the same way. */
const OF_AGENTS = /^(?:mcp|browser|skills?|session|todo|memory)_|_files?$|^(?:web_(?:search|fetch)|send_message)$/;

/** Any other problem is with a tool that a server does offer: it is off, has changed, or is on two servers. */
const isOffered = (problem: DisplayText) => typeof problem !== "string" && problem.id !== "outsideTools.noSuchTool";

/** Sorts the names in a skill's `tools`. One that nothing here knows is for an agent, such as `Bash` or `git`. */
export function neededTools({ tools, outside }: Pick<SkillsDeps, "tools" | "outside">, skill: SkillFile): NeededTools {
  const needed: NeededTools = {
    outsideNames: [],
    builtIn: [],
    fromServers: [],
    namesVaultTool: false,
    problems: [],
    absent: [],
  };
  const lacking = new Map<string, DisplayText>();
  // People also write `npm/pnpm`, which names no server.
  const isOfServer = (name: string) =>
    LIKE_A_SERVERS.test(name.split("/")[1]!) || outside.list().some(({ server }) => name.startsWith(`${server}/`));
  for (const name of toolsOf(skill)) {
    const isOfVault = tools.list(SKILL_RUN).some((tool) => tool.name === name);
    const builtIn = tools.list(OUTSIDE_RUN).find((tool) => tool.name === name);
    needed.namesVaultTool ||= isOfVault;
    if (builtIn) {
      needed.outsideNames.push(name);
      needed.builtIn.push(builtIn);
      for (const used of builtIn.uses ?? []) {
        const found = outside.find(used);
        if ("problem" in found) lacking.set(used, found.problem);
      }
    }
    // A learned skill lists the tools that its agent used, and must not gain a way out because a server has a namesake.
    if (builtIn || isOfVault || (isAgentMade(skill) && !WITH_SERVER.test(name))) continue;
    // Some skills join the server's name to the tool's with an underscore.
    const tries = [name, name.replace("_", "/")].map((each) => outside.find(each));
    const found =
      tries.find((each) => "tool" in each) ??
      tries.find((each) => "problem" in each && isOffered(each.problem)) ??
      tries[0]!;
    if ("tool" in found) {
      if (!needed.fromServers.some(({ id }) => id === found.tool.id)) needed.fromServers.push(found.tool);
    } else if (
      WITH_SERVER.test(name)
        ? isOffered(found.problem) || isOfServer(name)
        : isOffered(found.problem) && !OF_AGENTS.test(name)
    ) {
      lacking.set(name, found.problem);
    } else {
      if (WITH_SERVER.test(name) || (!OF_AGENTS.test(name) && LIKE_A_SERVERS.test(name))) {
        needed.absent.push(found.problem);
      }
      continue;
    }
    needed.outsideNames.push(name);
  }
  return { ...needed, problems: [...lacking.values()] };
}

/** A missing tool is this device's lack and not a fault of the skill, so it is advice. */
export function toolFindings(deps: Pick<SkillsDeps, "tools" | "outside">, skill: SkillFile): Finding[] {
  const { problems, absent } = neededTools(deps, skill);
  return [...problems, ...absent].map((message) => ({ rule: "outside-tools", level: "advice", message }));
}
