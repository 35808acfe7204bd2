import { expect, test } from "vitest";
import { PrivacyPolicy } from "../../daemon/core/privacy/policy.js";
import { requireNoKey } from "../../daemon/core/safety/typed-keys.js";
import { parseSettings } from "../../daemon/core/vault/settings.js";
import { toolsOf } from "../support/agents.js";
import { bareRemote, everythingIn } from "../support/devices.js";
import { learningVault } from "../support/learning.js";

const policy = new PrivacyPolicy(
  parseSettings("privateFolders: [Journal, 日记]"),
  ["Journal/Biopsy result.md", "Journal/Tea.md", "Journal/scan.png", "Journal/C# woes.md", "日记/体检.md"],
  (path) => path === "Tea.md",
);

test.each([
  "[[Biopsy result]]",
  "![[biopsy RESULT#Findings|the bad news]]",
  "[[Biopsy result\\|in a table]]",
  "[[Journal/Not written yet]]",
  "![[scan.png|300]]",
  "\\[\\[Biopsy result]]",
  "[[体检]]",
  '[the bad news](../Journal/Biopsy%20result.md "A title")',
  "[the bad news](<Biopsy result.md>)",
  "[open](obsidian://open?vault=Notes&file=Journal%2FBiopsy%20result)",
  "[woes](obsidian://notewell?note=Journal/C%23%20woes.md)",
  "Journal/Biopsy result.md",
  "Journal\\Biopsy result",
  "[[Biopsy res…",
])("%s is taken out of an open note", (link) => {
  expect(policy.mask(`See ${link}, then rest.`, "Notes/Plan.md")).toBe("See (a private note), then rest.");
});

test("a link may wrap, and a path is hidden only whole", () => {
  expect(policy.mask("[the bad\nnews](Journal/Biopsy%20result.md) came")).toBe("(a private note)\n came");
  expect(policy.mask("MyJournal/Tea and Journal/Teapots")).toBe("MyJournal/Tea and Journal/Teapots");
});

test("a reference link goes with its definition, and lines keep their numbers", () => {
  expect(policy.mask("See [the news][1] and [x].\n\n[1]: Journal/Biopsy%20result.md\nEnd")).toBe(
    "See (a private note) and [x].\n\n\nEnd",
  );
});

test.each([
  "[[Tea]]",
  "[[Kiln]]",
  "[a page](https://example.com/Journal/Index)",
  "The Journal/Review process",
  "[[#^m-1]]",
])("%s stays", (text) => {
  expect(policy.mask(text)).toBe(text);
});

test("nothing of a folder that is made private reaches an agent, not even what was learned from it before", async () => {
  const vault = await learningVault({
    "Journal/Zebrafinch biopsy.md": "#remember my oncologist is Doctor Quillon\n",
    "Plan.md":
      "## After [[Zebrafinch biopsy]]\n\nBook the oncologist once [[Zebrafinch biopsy|the larkspur news]] is in.\n",
    "Studio.md": "#remember the oncologist buys our teapots\n",
  });
  await vault.learn({});
  vault.configure("reviewEverything: true");
  vault.write("Journal/More.md", "#remember the oncologist prescribed marmosetine\n");
  await vault.open().learn({});
  vault.configure("privateFolders: [Journal]\nreviewEverything: false");
  const opened = vault.open();
  await opened.capture({ text: "[[Zebrafinch biopsy]] means I should ask the oncologist", topic: "Errands" });
  const use = toolsOf(opened);

  const shown = [
    await use("recall", { query: "oncologist", limit: 20 }),
    await use("recall", { query: "oncologist", kinds: ["review", "topic", "memory"] }),
    await use("read_memory"),
    ...(await Promise.all(
      ["Plan.md", ...vault.list("Notewell/Memory"), ...vault.list("Notewell/Topics")].map((path) =>
        use("read_note", { path }),
      ),
    )),
    (await opened["agent/context"]({})).text,
    (await opened["agent/context"]({ prompt: "who is my oncologist doctor, and when do I book the oncologist" })).text,
  ].join("\n");

  expect(shown).toMatch(/Book the oncologist once \(a private note\)[^]*buys our teapots/);
  expect(shown).not.toMatch(/zebrafinch|quillon|larkspur|marmosetine/i);
  const known = await opened.engine.features.learning.service.visibleKnowledge();
  expect(JSON.stringify(known)).not.toMatch(/quillon|marmosetine/i);
  expect((await opened.recall({ query: "Quillon", kinds: ["memory"] })).results).toHaveLength(1);
});

test("nothing is learned from a private conversation", async () => {
  const vault = await learningVault({ ".notewell/config.yaml": "privateFolders: [Notewell/Conversations]\n" });
  expect(await vault.talk(["Remember that the takeover is in spring."])).toMatchObject({ turns: 1, learned: [] });
});

test("an ignored note is neither learned from nor linked by name, though the user may remember words from it", async () => {
  const vault = await learningVault({
    ".gitignore": "Private/\n",
    "Private/Zebrafinch.md":
      "---\naliases: [spring plans]\n---\n#remember my oncologist is Quillon\n\nThe kiln is free on Mondays.\n",
  });
  await vault.learn({});
  await vault.capture({ text: "Think about the spring plans" });
  await vault.remember({ text: "The kiln is free on Mondays.", source: "Private/Zebrafinch.md" });
  const evidence = [{ path: "Private/Zebrafinch.md", quote: "my oncologist is Quillon" }];

  expect(
    await vault.propose({ kind: "memory", type: "fact", text: "My oncologist is Quillon", evidence }),
  ).toMatchObject({ state: "refused" });
  expect(vault.everCommitted()).toContain("free on Mondays");
  expect(vault.everCommitted()).not.toMatch(/zebrafinch|quillon/i);
});

test("a conversation that is kept out of git is cited by a name that says nothing, and the link leads to it", async () => {
  const vault = await learningVault({ ".notewell/config.yaml": "conversationsInGit: false\n" });
  const remote = bareRemote();
  await vault["sync/remote"]({ address: remote.root, remoteIsPrivate: true });

  const { conversations, learned } = await vault.talk([
    "My lawyer Quillon has bad news.",
    { text: "Sorry." },
    "From now on answer in bullet points.",
    { text: "Yes." },
    "Remember that the studio closes at eight.",
  ]);

  expect(learned).toMatchObject([{ state: "committed" }, { state: "committed" }]);
  expect(await vault.sync({})).toMatchObject({ state: "synced" });
  expect(everythingIn(remote)).toContain("bullet");
  expect(everythingIn(remote)).not.toContain("Quillon");
  expect((await vault.links({ path: "Notewell/Memory/shop.md" })).links).toEqual(conversations);
  expect(vault.read(conversations[0])).toContain("title: My lawyer Quillon");
});

test.each(["remember", "capture"])("%s refuses a key, and gives the rest of the text back", async (command) => {
  const vault = await learningVault();
  const key = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

  await expect(vault[command]({ text: `CI uses ${key}\nuntil June` })).rejects.toThrow(
    /holds a key[^]*CI uses \[redacted\]\nuntil June$/,
  );
  expect(vault.everCommitted()).not.toContain("ghp_");
});

test.each([
  "the wifi password is hunter22x",
  "数据库密码是 Xk29!pq7",
  "DB_PASS=s3cretvalue",
  "the report is at https://example.com/r?api_key=9f8e7d6c5b4a39281706f5e4d3c2b1a0",
  "the token is 3f2504e0-4f89-11d3-9a0c-0305e82c3301",
  `https://example.com/?token=ghp_${"a1B2c3D4e5F6".repeat(3)}`,
])("%s is refused", (text) => {
  expect(() => requireNoKey(text)).toThrow("holds a key");
  expect(() => requireNoKey("A thought", text)).toThrow(/\nA thought$/);
});

test.each([
  "Boarding pass: LH1234, seat 12A",
  "Design token: color.blue.500",
  "CI needs MAX_TOKEN=128000",
  "token 是 128k-context 的基本单位",
  "The password is 1Password's job now",
  "Read https://example.com/note?xsec_token=AB12cd34EF56gh78&share_id=9",
])("%s is no key", (text) => {
  expect(() => requireNoKey(text)).not.toThrow();
});
