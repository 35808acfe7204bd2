import { existsSync } from "node:fs";
import { basename } from "node:path";
import { projectName } from "../../core/conversations/project-name.js";
import type { Projects } from "../../kernel/ports/projects.js";
import { Git } from "./git.js";

export function gitProjects(env: NodeJS.ProcessEnv): Projects {
  const ask = async (folder: string, ...args: string[]) => {
    try {
      return (await new Git(folder, env).text(args)).trim();
    } catch {
      return "";
    }
  };
  return {
    exists: existsSync,
    async at(folder) {
      if (folder === undefined || projectName(folder) === undefined) return undefined;
      const root = (await ask(folder, "rev-parse", "--show-toplevel")) || folder;
      const remote = await ask(folder, "remote", "get-url", "origin");
      const address = remote.replace(/^\w+:\/\/|[^@/]*@|\.git$/g, "").replace(":", "/");
      return { name: basename(root), keys: [address || root] };
    },
  };
}
