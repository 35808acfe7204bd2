import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { inBrowser, NOT_SET_UP } from "../support/browser.js";
import { HAND_WRITTEN } from "../support/learning.js";
import { daemonOn } from "../support/program.js";
import { vaultWith } from "../support/vault.js";

const NOTES = { "Tea.md": "Oolong wants cooler water.\n", "Live.md": "```notewell\noolong\n```\n" };
/** At these, a capture is only in the journal, is also on disk, and is also committed. */
const POINTS = ["before commit-tree", "before update-ref", "after update-ref"];
const THOUGHTS = ["Herons stand still", "Kilns cool slowly", "Rye needs patience", "Violins dislike damp"];

/** Puts a git on the vault's PATH that can stop once at a point in its work, until it is told to go on or to give up. */
function pausableGit(vault) {
  const folder = join(vault.base, "bin");
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh
pause() {
  mv "${folder}/$1" "${folder}/paused" 2>/dev/null || return 0
  while [ -e "${folder}/paused" ]; do sleep 0.05; done
  [ -e "${folder}/go" ] || exit 1
}
for word in "$@"; do case "$word" in commit-tree | update-ref) name=$word ;; esac; done
[ -n "$name" ] || exec "${real}" "$@"
pause "before $name"
"${real}" "$@" || exit
pause "after $name"
`;
  mkdirSync(folder);
  writeFileSync(join(folder, "git"), script, { mode: 0o755 });
  vault.env.PATH = [folder, vault.env.PATH].join(delimiter);
  const paused = join(folder, "paused");
  return {
    async pauseAt(point, begin) {
      rmSync(join(folder, "go"), { force: true });
      writeFileSync(join(folder, point), "");
      await begin();
      await expect.poll(() => existsSync(paused)).toBe(true);
    },
    goOn: () => (writeFileSync(join(folder, "go"), ""), rmSync(paused)),
    giveUp: () => rmSync(paused),
  };
}

/** Each thought is in one note and one commit, and nothing is left over. */
async function expectKeptOnce(vault, thoughts) {
  const bodyOf = (path) => vault.read(path).split("---\n").at(-1).trim();
  const state = () => ({
    notes: vault.list("Notewell/Inbox").map(bodyOf).sort(),
    commits: vault.subjects().filter((subject) => subject.startsWith("Capture")),
    changes: vault.git("--no-optional-locks", "status", "--porcelain"),
  });
  const commits = thoughts.map((text) => `Capture: ${text}`).reverse();
  await expect.poll(state, { interval: 300 }).toEqual({ notes: thoughts.toSorted(), commits, changes: "" });
}

inBrowser("one writer", (start) => {
  async function opened(vault, options = {}) {
    const app = await start(vault, options);
    const state = () => app.page.evaluate(() => window.host.plugin.children__[0].engine.state);
    const send = (text) => app.follow(`obsidian://notewell?text=${encodeURIComponent(text)}`);
    const captured = (text) => app.sees(`Captured “${text}”`, ".notice-container");
    return {
      ...app,
      state,
      send,
      captured,
      capture: (text) => send(text).then(() => captured(text)),
      becomes: (mode) => expect.poll(async () => (await state()).mode, { interval: 200 }).toBe(mode),
      sentToDaemon: () => app.network.requests.filter((request) => request.endsWith("/v1/capture")).length,
      recalls: () => app.open("Live.md", "preview").then(() => app.sees("cooler water", ".notewell-block")),
    };
  }
  // The git that pauses is a shell script.
  const withShell = test.skipIf(process.platform === "win32");

  withShell(
    "a daemon that starts in the middle of a change takes over, and the plugin resumes when it stops",
    async () => {
      const vault = await vaultWith(NOTES);
      const git = pausableGit(vault);
      const app = await opened(vault);
      await app.becomes("running");
      expect(await app.state()).toMatchObject({ isComputer: true, git: "system" });

      await git.pauseAt("before update-ref", () => app.send(THOUGHTS[0]));
      const starting = daemonOn(vault);
      await app.becomes("standing-by");
      expect(vault.exists(".notewell/run/daemon.json")).toBe(false);
      await app.send(THOUGHTS[1]);
      git.goOn();
      const daemon = await starting;
      await app.captured(THOUGHTS[1]);
      expect(app.sentToDaemon()).toBe(1);

      daemon.child.kill();
      await daemon.ended;
      await app.capture(THOUGHTS[2]);
      expect([(await app.state()).mode, app.sentToDaemon()]).toEqual(["running", 1]);
      await expectKeptOnce(vault, THOUGHTS.slice(0, 3));
    },
  );

  withShell.each(POINTS)("a capture is kept once if the daemon is killed %s", async (point) => {
    const vault = await vaultWith(NOTES);
    const git = pausableGit(vault);
    const daemon = await daemonOn(vault);
    const app = await opened(vault);
    await git.pauseAt(point, () => app.send(THOUGHTS[0]));
    daemon.child.kill("SIGKILL");
    git.giveUp();
    await app.captured(THOUGHTS[0]);
    await app.capture(THOUGHTS[1]);
    await expectKeptOnce(vault, THOUGHTS.slice(0, 2));
  });

  test("words that a daemon saved but never confirmed are not kept again", async () => {
    const vault = await vaultWith(NOTES);
    const daemon = await daemonOn(vault);
    const app = await opened(vault);
    app.network.gates.push(async ({ url, body }) => {
      if (!url.endsWith("/v1/capture")) return;
      await daemon.request("/v1/capture", JSON.parse(body));
      daemon.child.kill("SIGKILL");
      await daemon.ended;
      throw new Error("net::ERR_CONNECTION_RESET");
    });
    await app.send(THOUGHTS[0]);
    await app.sees(THOUGHTS[0], ".notice-container");
    await expectKeptOnce(vault, THOUGHTS.slice(0, 1));
  });

  test.each([
    ["counted", true],
    ["never got", false],
  ])("feedback that a killed daemon %s is counted once", async (_, getsThrough) => {
    const vault = await vaultWith({ ...NOTES, "Notewell/Skills/brew/SKILL.md": HAND_WRITTEN });
    const daemon = await daemonOn(vault);
    const app = await opened(vault);
    app.network.gates.push(async ({ url, body }) => {
      if (!url.endsWith("/v1/skill/feedback")) return;
      if (getsThrough) await daemon.request("/v1/skill/feedback", JSON.parse(body));
      daemon.child.kill("SIGKILL");
      await daemon.ended;
      throw new Error("net::ERR_CONNECTION_RESET");
    });

    const { path } = await app.page.evaluate(() =>
      window.host.plugin.children__[0].call("skill/feedback", { name: "brew", outcome: "failed" }),
    );

    await expect.poll(() => vault.exists(path)).toBe(false);
    await expect.poll(() => vault.git("--no-optional-locks", "status", "--porcelain")).toBe("");
    expect(await vault.open()["skill/show"]({ name: "brew" })).toMatchObject({ uses: 1, failed: 1 });
  });

  withShell("a capture is kept once if the app is killed, whether it or a daemon runs next", async () => {
    const vault = await vaultWith(NOTES);
    const git = pausableGit(vault);
    const app = await opened(vault);
    for (const [at, point] of POINTS.entries()) {
      await git.pauseAt(point, () => app.send(THOUGHTS[at]));
      await app.kill();
      git.giveUp();
      if (at === POINTS.length - 1) await daemonOn(vault);
      await app.restart();
      await expectKeptOnce(vault, THOUGHTS.slice(0, at + 1));
    }
    await app.capture(THOUGHTS[3]);
    await expectKeptOnce(vault, THOUGHTS);
  });

  test("a second window searches while the first writes, and takes over when the first quits", async () => {
    const vault = await vaultWith(NOTES);
    const first = await opened(vault);
    await first.becomes("running");
    const second = await opened(vault);
    await second.recalls();
    await first.capture(THOUGHTS[0]);
    expect([(await first.state()).mode, (await second.state()).mode]).toEqual(["running", "standing-by"]);

    vault.write("Tea.md", "Oolong wants cooler water, and a warm pot.\n");
    await first.quit();
    expect(vault.git("show", "HEAD:Tea.md")).toContain("a warm pot");
    await second.capture(THOUGHTS[1]);
    await expectKeptOnce(vault, THOUGHTS.slice(0, 2));
  });

  withShell(
    "a plugin that is reloaded in the middle of a change finishes it, and leaves no worker behind",
    async () => {
      const vault = await vaultWith(NOTES);
      const git = pausableGit(vault);
      const app = await opened(vault);
      await git.pauseAt("before update-ref", () => app.send(THOUGHTS[0]));
      await app.unload();
      await app.load();
      await app.becomes("standing-by");
      git.goOn();
      await app.capture(THOUGHTS[1]);
      await expectKeptOnce(vault, THOUGHTS.slice(0, 2));
      await app.unload();
      await expect.poll(() => app.processes().length).toBe(0);
    },
  );

  test("an engine with no Node gives way to a live daemon, and not to the card that one left behind", async () => {
    const vault = await vaultWith(NOTES);
    const app = await opened(vault, { ...NOT_SET_UP, node: false });
    await app.becomes("search-only");
    const daemon = await daemonOn(vault);
    await app.becomes("standing-by");
    await app.capture(THOUGHTS[0]);
    await expectKeptOnce(vault, THOUGHTS.slice(0, 1));

    daemon.child.kill("SIGKILL");
    await app.becomes("search-only");
    expect(vault.exists(".notewell/run/daemon.json")).toBe(true);
  });

  test("where the engine cannot start, recall goes on and a capture waits in the Inbox", async () => {
    const vault = await vaultWith(NOTES);
    vault.write(".git/config", "[broken\n");
    const app = await opened(vault, { choices: { history: true, meaning: false } });
    await app.becomes("failed");
    await app.recalls();
    await app.send(THOUGHTS[0]);
    await app.sees(`Kept “${THOUGHTS[0]}” in the Inbox`);
    expect(vault.list("Notewell/Inbox")).toHaveLength(1);
  });
});
