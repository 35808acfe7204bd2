import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { learningVault, RELEASE_SKILL, SKILL, vaultWithSkill } from "../support/learning.js";
import { connected, says } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { watchRequests } from "./requests.js";

inBrowser("skills and learning", (start) => {
  test("a skill's history says who used it, and opens the conversation", async () => {
    const vault = await vaultWithSkill();
    await vault.talk([
      "Publish the spring edition",
      { text: "Loading it.", tool: "cat ship-release/SKILL.md", result: "" },
    ]);
    await daemonOn(vault);
    const { page, open, press, sees } = await start(vault);
    await open(SKILL);
    await press("History");
    await sees("claude-code · this device · 1 use");
    await page.locator(".notewell-used-by button").click();
    await sees("Loading it.");
  });

  test("feedback changes a skill, and its history shows the diff and reverts it", async () => {
    const vault = await vaultWithSkill();
    const original = vault.read(SKILL);
    await daemonOn(vault);
    const { page, open, press, sees, command } = await start(vault);
    await open(SKILL);
    await sees("Learned · Not used yet");
    await press("Failed");
    await page.keyboard.type("Tags must be signed.");
    await page.keyboard.press("Control+Enter");
    await sees("1 use, 0 worked, 1 failed");
    await press("See the change");
    await sees("Tags must be signed.", "ins");
    const [latest, first] = await page.locator(".notewell-step").allInnerTexts();
    expect(latest).toMatch(/Version 2\s+Current[^]*Reason\s+Tags must be signed\./);
    expect(first).toMatch(
      /Evidence\s+a red build must never be tagged[^]*1 use, 0 worked, 1 failed\s+Tags must be signed\./,
    );
    expect(first).toMatch(/Used by\s+You · this device · 1 use/);
    await press("Revert to this");
    await sees("Version 3");
    await sees("Tags must be signed.", "del");
    expect(vault.read(SKILL)).toBe(original);

    await press("Open the skill");
    await sees("ship-release", ".is-shown .notewell-skill-bar");
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("A powerful way.");
    await command("skill-pin");
    await sees("Pinned", ".notewell-skill-bar");
    expect(vault.read(SKILL)).toMatch(/pinned: "true"[^]*A powerful way\.$/);
    await press("Archive");
    await sees("Archived", ".is-shown .notewell-skill-bar");
    expect(vault.exists(SKILL)).toBe(false);
  });

  test("a capture that is under way is neither offered again nor kept twice when the daemon seems gone", async () => {
    const vault = await learningVault();
    await daemonOn(vault);
    const { page, network, command, sees, press } = await start(vault);
    await command("recall");
    await sees(/^Daemon · /);
    const capture = watchRequests(network, "capture");
    let isSilent = true;
    network.gates.push(({ url }) => {
      if (isSilent && capture.count === 1 && url.endsWith("/v1/status")) throw new Error("net::ERR_TIMED_OUT");
    });
    await command("capture");
    await page.keyboard.type("Only once");
    await press("Capture");
    await page.keyboard.press("Escape");
    await command("capture");
    await sees("still being sent");
    await expect.poll(() => capture.count).toBe(1);
    vault.write("Notewell/Nudge.md", "A change here has the plugin look for the daemon.");
    await sees("Standing by");
    isSilent = false;
    capture.release();
    await sees("Captured “Only once”");
    expect(vault.list("Notewell/Inbox")).toHaveLength(1);
    await command("capture");
    expect(await page.locator("textarea").inputValue()).toBe("");
  });

  test("a run's output waits for approval, and a note teaches a skill", async () => {
    const note = "To brew, first warm the pot, because a cold pot spoils the tea.\n";
    const vault = await learningVault({
      "Notes.md": note,
      [SKILL]: "---\ndescription: Tags a release.\n---\nRun `git tag {{version}}`.\n",
    });
    const model = await connected(vault);

    await daemonOn(vault);
    const { page, open, press, sees, command, text } = await start(vault);
    await open("Notes.md");
    await page.keyboard.press("Control+End");
    await command("run-skill");
    await sees("Tags a release.", ".suggestion");
    await page.keyboard.press("Enter");
    await page.getByLabel("version").fill("1.4");
    model.reply(says("Tag **1.4** now. <img src=x onerror=alert(1)>"));
    await page.keyboard.press("Enter");
    await sees("1.4", ".notewell-answer strong");
    expect(model.requests.at(-1).prompt).toMatch(/git tag 1\.4[^]*warm the pot/);
    expect(await page.locator(".notewell-answer img").count()).toBe(0);
    expect(await text()).toBe(note);
    await press("Insert at the cursor");
    expect(await text()).toBe(`${note}\nTag **1.4** now. \\<img src=x onerror=alert(1)>\n\n`);
    await sees(/^\$0\.\d+ of \$0\.50 today$/, ".status-bar");

    const steps = [
      { do: "Warm the pot.", why: "A cold pot spoils the tea." },
      { do: "Brew.", why: "The pot is warm." },
    ];
    const skill = {
      ...RELEASE_SKILL,
      name: "brew-tea",
      title: "Brew tea",
      description: "Brews a pot of tea.",
      whenToUse: ["The user wants tea."],
      steps,
      verify: "The pot is warm.",
      tools: [],
    };
    model.reply({ skill, evidence: [{ turn: 1, quote: "a cold pot spoils the tea" }] });
    await command("learn-skill");
    await sees("Saved", ".notewell-verdict");
    await press("Open");
    await sees("brew-tea", ".notewell-skill-bar");
  });

  test("proposals are decided, changes undone and the journey followed, and the views outlive the daemon", async () => {
    const vault = await vaultWithSkill();
    vault.configure("reviewEverything: true");
    await vault.talk([
      "Remember that deploys go out on Tuesdays.",
      { text: "Noted." },
      "Remember that staging lives on port 4100.",
    ]);
    const daemon = await daemonOn(vault);
    const { page, sees, fitsScreen } = await start(vault, { theme: "dark" });
    await page.setViewportSize({ width: 375, height: 720 });
    await page.locator(".status-bar").getByText("2 to review").click();
    const proposal = (words) => page.locator(".notewell-box", { has: page.locator("strong", { hasText: words }) });
    expect(await proposal("Tuesdays").locator("blockquote").innerText()).toContain(
      "Remember that deploys go out on Tuesdays.",
    );
    expect(await proposal("Tuesdays").locator("ins").count()).toBe(0);
    expect(await fitsScreen()).toBe(true);
    await proposal("Tuesdays").getByRole("button", { name: "Accept" }).press("Enter");
    await proposal("4100").getByRole("button", { name: "Reject" }).press("Enter");
    await sees("Nothing waits for you.");
    await expect.poll(() => vault.list("Notewell/Review")).toEqual([]);
    expect(vault.memory("shop")).toContain("Tuesdays");
    expect(vault.memory("shop")).not.toContain("4100");

    await page.getByRole("tab", { name: "Review" }).press("ArrowLeft");
    await page.getByRole("tab", { selected: true }).and(page.getByRole("tab").last()).waitFor();
    await page.getByRole("tab", { name: "Feeds" }).click();
    await page.getByRole("tab", { name: "Feeds" }).press("ArrowLeft");
    await page.locator(".notewell-node", { hasText: "ship-release" }).waitFor();
    expect(await page.locator(".notewell-graph path.mod-evidence").count()).toBe(2);
    expect(await fitsScreen()).toBe(true);
    await page.locator(".notewell-node.mod-memory").press("Enter");
    await sees("deploys go out on Tuesdays", ".is-shown .cm-content");

    await page.locator(".notewell-status:visible").press("Enter");
    await page
      .locator(".notewell-change", { hasText: /^Learn.*Tuesdays|^Remember.*Tuesdays/ })
      .getByRole("button", { name: "Undo" })
      .press("Enter");
    await sees("Undone", ".notewell-change");
    expect(vault.exists("Notewell/Memory/shop.md")).toBe(false);

    daemon.child.kill();
    await daemon.ended;
    await page.locator(".notewell-change", { hasText: /^Undo/ }).getByRole("button", { name: "Undo" }).press("Enter");
    await expect.poll(() => vault.exists("Notewell/Memory/shop.md")).toBe(true);
  });
});
