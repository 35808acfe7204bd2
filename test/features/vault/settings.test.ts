import { expect, test } from "vitest";
import { learningVault } from "../../support/learning.js";

const CONFIG = ".notewell/config.yaml";
const folders = async (vault) => (await vault["settings/show"]({})).privateFolders;

test("a private folder is added and removed, and the rest of the file stays as it is", async () => {
  const text = "# Mine\r\nformat: 1\r\n\r\n# Hidden\r\nprivateFolders: [Work]\r\n\r\nlater: yes # unknown\r\n";
  const vault = await learningVault({ [CONFIG]: text, "日记/One.md": "A secret." });

  await vault["settings/private"]({ folder: "/日记/" });
  expect(vault.read(CONFIG)).toBe(text.replace("[Work]", "[Work, 日记]"));
  expect(vault.git("log", "-1", "--format=%B")).not.toContain("日记");
  await vault["settings/private"]({ folder: "Work", off: true });
  expect(vault.read(CONFIG)).toBe(text.replace("Work", "日记"));
  expect((await vault["settings/private"]({ folder: "日记" })).state).toBe("unchanged");

  await vault.undo({ id: (await vault["settings/digest"]({ at: "7:30" })).change });
  await vault.undo({ id: (await vault["settings/private"]({ folder: "日记", off: true })).change });
  expect(await vault["settings/show"]({})).toEqual({ privateFolders: ["日记"], digestAt: "06:00" });
});

test("folders that are added at once, by hand or by a move all stay private", async () => {
  const vault = await learningVault({ [CONFIG]: "privateFolders: Old\n", "Old/One.md": "A secret." });
  await vault.capture({ text: "A thought" });
  vault.rename("Old", "Moved");
  vault.write(CONFIG, "privateFolders:\n  - Old\n  - By hand\n");

  await Promise.all([
    vault["settings/private"]({ folder: "2024" }),
    vault["settings/private"]({ folder: "Old", off: true }),
    vault["settings/digest"]({ at: "off" }),
    vault["settings/private"]({ folder: "a: b" }),
  ]);

  expect((await folders(vault)).sort()).toEqual(["2024", "By hand", "Moved", "a: b"]);
});

test("a change that the file cannot hold is refused, and writes nothing", async () => {
  const vault = await learningVault({ [CONFIG]: "privateFolder: [Journal]\n" });

  await expect(vault["settings/private"]({ folder: "Journal", off: true })).rejects.toThrow("misspelt");
  await expect(vault["settings/private"]({ folder: "../Out" })).rejects.toThrow("privateFolders");
  await expect(vault["settings/digest"]({ at: "25:00" })).rejects.toThrow("digestAt");

  expect(vault.read(CONFIG)).toBe("privateFolder: [Journal]\n");
});
