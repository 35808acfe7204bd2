import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { notewell } from "../support/program.js";
import { vaultWith } from "../support/vault.js";

const [MEMORY, GENERAL] = ["Notewell/Memory/MEMORY.md", "Notewell/Memory/General.md"];
const OLD = `- ${"old ".repeat(548)}\n`;

/** Real git behind a shell script, which runs `action` once, just after the first git command that matches. */
function afterGit(vault, pattern, action) {
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const once = `mkdir "${vault.base}/done" 2>/dev/null`;
  vault.write(
    "../bin/git",
    `#!/bin/sh\n"${git}" "$@"\ncode=$?\ncase "$*" in ${pattern}) ${once} && { ${action}; };; esac\nexit $code\n`,
  );
  chmodSync(vault.file("../bin/git"), 0o755);
  return { env: { PATH: vault.file("../bin") + delimiter + vault.env.PATH } };
}

describe.skipIf(process.platform === "win32")("a memory that moves another to a second file", () => {
  const KILL = "kill -9 $PPID";
  test.each([
    ...["*status*", "*write-tree*", "*commit-tree*", "*--refresh*", "*update-ref*"].map((step) => [step, KILL]),
    // No git runs between putting the index in place and unlocking it, so the script takes that step itself.
    ["*update-ref*", `mv .git/notewell/vault/next-index .git/index && ${KILL}`],
  ])("lands exactly once if git %s is followed by %s", async (step, action) => {
    const vault = await vaultWith({ [MEMORY]: OLD });

    const killed = await notewell(vault, ["remember", "The new fact"], afterGit(vault, step, action));
    await notewell(vault, ["status"]);

    expect(killed.code).toBeNull();
    expect(vault.subjects()).toEqual(["Remember: The new fact", "Set up Notewell", "Adopt the vault: 1 file"]);
    expect(vault.read(MEMORY)).toMatch(/^- The new fact [^\n]+\n$/);
    expect(vault.read(GENERAL)).toBe(`# General\n\n${OLD}`);
    expect(vault.git("status", "--porcelain")).toBe("");
    expect(vault.exists(".git/index.lock")).toBe(false);
  });

  test.each(["*check-ignore*", "*commit-tree*", "*--refresh*"])(
    "keeps a save that an editor makes at git %s",
    async (step) => {
      const vault = await vaultWith({ [MEMORY]: OLD });

      const { stdout } = await notewell(
        vault,
        ["remember", "The new fact", "--json"],
        afterGit(vault, step, `echo "- typed" >> "${vault.file(MEMORY)}"`),
      );

      const everything = () => vault.read(MEMORY) + (vault.exists(GENERAL) ? vault.read(GENERAL) : "");
      for (const words of [OLD, "- typed\n", "The new fact"]) expect(everything().split(words)).toHaveLength(2);
      await vault.undo({ id: JSON.parse(stdout).change });
      expect(everything()).toContain("- typed\n");
      expect(everything()).not.toContain("The new fact");
    },
  );

  test("leaves alone a lock that another program takes once the branch has moved", async () => {
    const vault = await vaultWith({ [MEMORY]: OLD });

    await notewell(vault, ["remember", "The new fact"], afterGit(vault, "*update-ref*", ": > .git/HEAD.lock"));

    expect(vault.subjects()[0]).toBe("Remember: The new fact");
    expect(vault.exists(".git/HEAD.lock")).toBe(true);
  });

  test("waits, with every file as it was, if the user stages something at the last moment", async () => {
    const vault = await vaultWith({ [MEMORY]: OLD });
    const stage = `echo x > "${vault.file("mine.md")}"; env -u GIT_INDEX_FILE git add mine.md`;

    const { stdout } = await notewell(vault, ["remember", "The new fact"], afterGit(vault, "*commit-tree*", stage));

    expect(stdout).toMatch(/Kept safely.*staged/);
    expect(vault.git("status", "--porcelain")).toBe("A  mine.md");
  });
});
