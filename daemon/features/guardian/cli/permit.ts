import { confirm } from "../../../node/cli/confirm.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import type { Permission } from "../../tools/index.js";
import { grantPermission, type ListedPermission, listPermissions, revokePermission } from "../../tools/node/index.js";
import type { Target } from "../github/github.js";
import { fullName } from "../github/repository.js";
import { UPDATE_COMMENT } from "./connect.js";
import { setupMessages as messages } from "./messages.js";
import type { SetupOptions } from "./options.js";

/** Offers the two standing permissions, and gives those that hold now. One that already holds is not asked about again. */
export async function offerPermissions(
  cli: Cli,
  target: Target,
  { skills, labels }: Output<"guardian/install">,
  canUpdate: boolean,
  options: SetupOptions,
): Promise<{ labels: boolean; comment: boolean; granted: ListedPermission[]; kept: ListedPermission[] }> {
  const permission = (skill: string, tool: string, limits: Permission["arguments"]): Permission => ({
    skill,
    tool: `${target.server}/${tool}`,
    arguments: { owner: [target.owner], repo: [target.repo], ...limits },
  });
  const [granted, kept]: [ListedPermission[], ListedPermission[]] = [[], []];
  async function offer(question: Parameters<typeof confirm>[0], wanted: Permission[]): Promise<boolean> {
    const given = await listPermissions(cli);
    const earlier = wanted.map(({ skill, tool }) => given.filter((each) => each.skill === skill && each.tool === tool));
    const holds = earlier.every((all) => all.some(({ paused }) => !paused));
    if (holds || !options.permission || !(options.yes ?? (await confirm(question)))) {
      kept.push(...earlier.flat());
      return holds;
    }
    for (const { id } of earlier.flat()) revokePermission(cli, id);
    for (const each of wanted) granted.push(await grantPermission(cli, each));
    return true;
  }

  const repository = fullName(target);
  return {
    labels: await offer(messages.askLabels({ repository, labels }), [
      permission(skills.triage.name, "issue_write", { method: ["update"], issue_number: "any", labels }),
    ]),
    comment: await offer(messages.askComment({ repository }), [
      permission(skills.style.name, "add_issue_comment", { issue_number: "any", body: "any" }),
      ...(canUpdate ? [permission(skills.style.name, UPDATE_COMMENT, { comment_id: "any", body: "any" })] : []),
    ]),
    granted,
    kept,
  };
}
