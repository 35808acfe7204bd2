import { expect, test } from "vitest";
import { daysBefore } from "../../../daemon/core/notes/dates.js";
import { following } from "../../support/web.js";
import { writerWith } from "../../support/writer.js";

const ASH =
  "Wood ash settles on the shoulders of pots during a long anagama firing, and melts into a runny green glaze near the firebox.";
const ASH_AGAIN = "Our anagama firing left wood ash on the pots near the firebox, and it ran into a green glaze.";
const TEA =
  "乌龙茶要用稍凉一点的水来泡，第一泡很快倒掉，第二泡的香气才最好，紫砂壶比盖碗更能留住茶汤的温度，冬天尤其明显。";
const TEA_AGAIN = "今天用紫砂壶泡乌龙茶，第一泡倒掉以后，第二泡的香气果然最好，茶汤的温度也留得住。";
const RYE =
  "Rye dough ferments quickly, so the starter should be cool and the bowl should stay covered overnight in a cold larder.";
const OLD = { "Ash.md": `# Glazes\n\n${ASH}\n`, "茶.md": `${TEA}\n`, "Rye.md": `${RYE}\n` };

const resurfaced = async (vault) => (await vault.open().resurface({})).notes;
const pathsOf = async (vault) => (await resurfaced(vault)).map(({ path }) => path).sort();

test("old passages that bear on this week's writing come back for one day, and then rest", async () => {
  const vault = await writerWith(OLD);
  expect(await resurfaced(vault)).toEqual([]);
  vault.commit(2, { "Monday.md": `${ASH_AGAIN}\n` });
  vault.write("周二.md", TEA_AGAIN);
  vault.write("Car.md", "The car needs new brake pads, and the insurer has still not answered about the windscreen.");

  const notes = await resurfaced(vault);

  expect(notes.map(({ path }) => path).sort()).toEqual(["Ash.md", "茶.md"]);
  expect(notes.find(({ path }) => path === "Ash.md")).toEqual({
    ...{ path: "Ash.md", heading: "Glazes", startLine: 3, endLine: 3, text: ASH, date: daysBefore(new Date(), 365) },
    because: { path: "Monday.md", text: ASH_AGAIN },
  });
  expect(await resurfaced(vault)).toEqual(notes);
  vault.clock.skipDays(1);
  expect(await resurfaced(vault)).toEqual([]);
});

test("a note is not forgotten if it is linked, lately corrected or copied from", async () => {
  const vault = await writerWith(OLD);
  vault.commit(20, { "茶.md": `${TEA.replace("稍凉", "略凉")}\n` });
  vault.commit(1, { "Monday.md": `${ASH_AGAIN} See [[Ash]].\n`, "周二.md": TEA_AGAIN, "Bread.md": RYE });

  expect(await pathsOf(vault)).toEqual([]);
});

test("the digest lists forgotten notes, but none that is private or kept out of git, or that such a note led to", async () => {
  const dated = (text, days) => `---\ndate: ${daysBefore(new Date(), days)}\n---\n${text}\n`;
  const vault = await writerWith({ ...OLD, "Diary/Oolong.md": `${TEA}真的。\n`, ".gitignore": "Local/\n" });
  vault.write(".notewell/config.yaml", "format: 1\nprivateFolders: [Diary]\n");
  vault.write("Local/Wuyi.md", dated(`${TEA}确实。`, 400));
  vault.write(
    "Diary/Loaf.md",
    "My rye dough ferments too quickly, even with a cool starter and the bowl covered overnight.",
  );
  vault.write("周二.md", TEA_AGAIN);
  const opened = vault.open();
  await following(opened, [{ title: "Parking fees rise", date: new Date() }]);

  const { digest } = await opened["feed/run"]({});

  const [, listed] = vault.read(digest).split("## 旧笔记重读\n\n");
  expect(listed).toBe(`- [[茶]] · ${daysBefore(new Date(), 365)} · ${TEA} · **相关笔记**：[[周二]]\n`);
  vault.clock.skipDays(1);
  expect(await pathsOf(vault)).toEqual(["Diary/Oolong.md", "Local/Wuyi.md", "Rye.md"]);
});
