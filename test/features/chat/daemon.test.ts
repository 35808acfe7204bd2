import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { feishuServer } from "../../support/feishu.js";
import { daemonOn, notewell, notewellJson } from "../../support/program.js";
import { telegramServer } from "../../support/telegram.js";
import { folderWith } from "../../support/vault.js";
import { rss, site } from "../../support/web.js";

const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join();

test.each([
  ["telegram", telegramServer, "before"],
  ["feishu", feishuServer, "after"],
])("%s: from pairing to a kill, nothing is lost, doubled or leaked", async (platform, server, started) => {
  const vault = folderWith({ "Tea.md": "Sencha wants cool water.\n", "Diary/Monday.md": "Sencha at the clinic.\n" });
  await vault.init();
  vault.write(".notewell/config.yaml", "format: 1\nprivateFolders: [Diary]\n");
  const chat = await server();
  const connect = ["connect", platform, "--base-url", chat.url];
  const wrong = Object.fromEntries(Object.entries(chat.env).map(([name, value]) => [name, `${value.slice(0, -1)}9`]));
  expect(await notewell(vault, connect, { env: wrong })).toMatchObject({ code: 1 });

  let daemon = started === "before" ? await daemonOn(vault) : undefined;
  const { pairingCode } = await notewellJson(vault, connect, { env: chat.env });
  if (!daemon) expect((await notewell(vault, ["status"])).stdout).toContain("Notewell is not running");
  daemon ??= await daemonOn(vault);
  await expect.poll(chat.isListening).toBe(true);
  chat.say("a stranger's words", { from: "stranger" });
  chat.say(pairingCode);
  expect((await chat.nextSent()).text).toContain("Paired");
  chat.say("a stranger's words", { from: "stranger" });
  chat.say("a stranger's words", { group: true });

  const delivery = chat.say("  Oolong *wants* <b>hot</b> water ");
  const kept = await chat.nextSent();
  const path = /Kept in (.*)/.exec(kept.text)[1];
  expect(vault.read(path)).toContain("---\n  Oolong *wants* <b>hot</b> water \n");
  chat.press(kept, "Undo");
  expect((await chat.nextSent()).text).toContain("Undone");
  chat.redeliver(delivery);
  chat.say("帮我找一下关于 sencha 的素材");
  expect((await chat.nextSent()).text).toMatch(/\[1\] Tea.*\nSencha wants cool water.$/);
  expect(vault.exists(path)).toBe(false);

  vault.write("Notewell/Feeds/Interests.md", "## Interested\n\n- sencha\n");
  const web = await site({ "/feed": rss([{ title: "Brewing sencha at home", date: new Date() }]) });
  await notewellJson(vault, ["chat", "post", "--digest"]);
  await notewellJson(vault, ["feed", "add", `${web.url}/feed`]);
  for (let run = 0; run < 2; run++) await notewellJson(vault, ["feed", "run"]);
  expect((await chat.nextSent()).text).toContain("• Brewing sencha at home");

  // The daemon dies as soon as git has the first of these, with the others stored or still on their way.
  const words = ["Kettles", "Lanterns", "Marbles", "Needles"];
  const log = () => vault.read(".git/logs/HEAD");
  const before = log();
  for (const word of words.slice(0, 3)) chat.say(word);
  await expect.poll(log, { interval: 1 }).not.toBe(before);
  daemon.child.kill("SIGKILL");
  const { stdout, stderr } = await daemon.ended;
  chat.say(words[3]);
  daemon = await daemonOn(vault);
  await expect.poll(() => words.filter((word) => !chat.sent.some(({ text }) => text.includes(word)))).toEqual([]);
  const captures = vault.subjects().filter((subject) => /^Capture: \w+$/.test(subject));
  expect(captures.reverse()).toEqual(words.map((word) => `Capture: ${word}`));

  chat.secondPoller();
  await expect.poll(async () => JSON.stringify((await daemon.status()).warnings)).toContain("not connected");
  await notewellJson(vault, ["disconnect", platform]);
  await expect.poll(async () => (await daemon.status()).warnings).toEqual([]);
  daemon.child.kill();
  await daemon.ended;
  const left = everythingIn(vault.base) + stdout + stderr;
  for (const trace of ["a stranger's words", chat.secret]) expect(left.includes(trace)).toBe(false);
  expect(new Set(chat.sent.map((each) => each.chat))).toEqual(new Set([chat.chats.owner]));
  expect(chat.sent.filter(({ text }) => text.includes("Brewing"))).toHaveLength(1);
  expect(JSON.stringify(chat.sent)).not.toMatch(/clinic|Monday/);
});
