import type { Difference } from "../../portable/git/subject.js";
import type { Repository } from "./repository.js";

const STATUSES: Record<string, Difference["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** How the vault differs between two trees or commits. */
export async function differences({ git, prefix }: Repository, from: string, to: string): Promise<Difference[]> {
  const relative = prefix === "" ? [] : [`--relative=${prefix}`];
  const fields = (
    await git.text(["diff-tree", "-r", "-z", "--raw", "-M", "-l1000", ...relative, from, to, "--"])
  ).split("\0");
  const found: Difference[] = [];
  for (let at = 0; at < fields.length - 1;) {
    const [oldMode = "", newMode = "", , , letter = ""] = fields[at++]!.slice(1).split(" ");
    const status = STATUSES[letter[0]!] ?? "edited";
    const oldPath = fields[at++]!;
    const path = status === "renamed" ? fields[at++]! : oldPath;
    found.push({ status, path, oldPath, isFile: [oldMode, newMode].every((mode) => /^(100|000)/.test(mode)) });
  }
  return found;
}
