import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { HAND_WRITTEN, learningVault } from "../support/learning.js";
import { calls, connected, raw, says } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { watchRequests } from "./requests.js";

const BREW = "Notewell/Skills/brew/SKILL.md";
const TEA = "Green tea wants water at 80 degrees.";

inBrowser("a run", (start) => {
  async function running() {
    const vault = await learningVault({
      [BREW]: HAND_WRITTEN.replace("tea.\n", "tea.\nmetadata:\n  tools: update_topic\n"),
      "Tea.md": `${TEA}\n${"More about tea.\n".repeat(1500)}`,
    });
    const model = await connected(vault);
    await daemonOn(vault);
    const app = await start(vault);
    await app.open("Tea.md");
    const run = async () => {
      await app.command("run-skill");
      await app.sees("Brews green tea.", ".suggestion");
      await app.page.keyboard.press("Enter");
      await app.page.getByLabel("Anything to add").press("Enter");
    };
    return { ...app, vault, model, run };
  }

  test("shows its changes for approval, says what it cut, and counts its outcome once", async () => {
    const { page, vault, model, run, sees, press, command, open } = await running();
    const evidence = [{ path: "Tea.md", quote: "wants water at 80 degrees" }];
    model.reply(
      calls(
        ["update_topic", { topic: "Brewing", sentences: [{ text: TEA, evidence }] }],
        ["propose_note", { title: "Heat", text: TEA, evidence }],
      ),
      says("Done."),
    );
    const written = () => [...vault.list("Notewell/Topics"), ...vault.list("Notewell/Output")];
    const change = (words) => page.locator(".notewell-outcome", { hasText: words });
    await run();
    await sees(/Tea\.md is over 20,000 characters.* in lines 749 to 1001\./);
    await change("sum up Brewing").locator("ins", { hasText: TEA }).waitFor();
    expect(written()).toEqual([]);

    await change("Heat").getByRole("button", { name: "Reject" }).click();
    await sees("Rejected", ".notewell-verdict");
    await press("Accept");
    await sees("Saved", ".notewell-verdict");
    expect(written()).toEqual(["Notewell/Topics/Brewing/Brewing.md"]);
    await press("Undo");
    await sees("Undone", ".notewell-verdict");
    expect(written()).toEqual([]);

    await press("Worked");
    await press("Send");
    await sees("Counted as worked");
    await press("Close");
    await command("last-answer");
    expect(await page.locator(".modal .notewell-badge").allTextContents()).toEqual([
      "Undone",
      "Rejected",
      "Counted as worked",
    ]);
    await press("Close");
    await open(BREW);
    await press("Worked");
    await press("Send");
    await sees("That is counted already.");
    await sees("1 use, 1 worked, 0 failed");
  });

  test("that fails gives the reason, also once its dialog is closed, and so does feedback", async () => {
    const { page, network, model, run, sees, command, open, press } = await running();
    const refusal = raw({ status: 401, error: "bad key" });
    model.reply(refusal, refusal, refusal);
    await run();
    await sees("refused the key (401)", ".modal");
    await page.keyboard.press("Escape");

    const learning = watchRequests(network, "skill/learn");
    await command("learn-skill");
    await expect.poll(() => learning.count).toBe(1);
    await page.keyboard.press("Escape");
    learning.release();
    await sees(/^Failed: Learn a skill from Tea\. .*refused the key/, ".notice");

    await open(BREW);
    await press("Failed");
    await page.keyboard.type("Steep it longer.");
    await press("Send");
    await sees(/kept as a pitfall, since .*refused the key/, ".notice");
  });
});
