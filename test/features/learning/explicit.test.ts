import { expect, test } from "vitest";
import { explicitLessons } from "../../../daemon/features/learning/lessons/explicit.js";
import { taggedLessons } from "../../../daemon/features/learning/lessons/tagged-lines.js";

const SKILLS = [{ name: "ship-release", state: "active", version: "v" }];

function lessons(text, role = "user") {
  const turns = [{ id: "t-1", role, time: "2031-05-01", text }];
  return explicitLessons({ path: "c.md", project: "/work/shop", turns }, turns, SKILLS).map((each) =>
    each.kind === "patch" ? `pitfall: ${each.pitfalls}` : `${each.type}: ${each.text}`,
  );
}

test.each([
  ["Remember that staging listens on 8443. Now fix the test.", ["fact: staging listens on 8443."]],
  ["ok, please remember: I am allergic to peanuts", ["preference: I am allergic to peanuts"]],
  [
    "That was wrong. From now on, use pnpm (e.g. `pnpm add`), not npm.",
    ["preference: use pnpm (e.g. `pnpm add`), not npm."],
  ],
  ["It runs on 8443. From now on check the port first.", ["preference: check the port first."]],
  ["Never use emoji in commits from now on.", ["preference: Never use emoji in commits from now on."]],
  ["Actually, from now on use spaces.", ["preference: use spaces."]],
  ["Also remember I'm allergic to peanuts.", ["preference: I'm allergic to peanuts."]],
  ["Remember that our office is in St. Louis, Missouri.", ["fact: our office is in St. Louis, Missouri."]],
  ["Remember\u00a0that\u00a0Mei owns billing.", ["fact: Mei owns billing."]],
  ["**Remember that staging listens on 8443.**", ["fact: staging listens on 8443."]],
  ["**Never use tabs** from now on.", ["preference: Never use tabs from now on."]],
  ["Can you remember that Mei owns billing?", ["fact: Mei owns billing."]],
  ["Keep in mind that this repo targets Node 20.", ["fact: this repo targets Node 20."]],
  [
    "Remember this:\n\n- Deploys go out on Tuesdays\n- QA signs off first",
    ["fact: Deploys go out on Tuesdays", "fact: QA signs off first"],
  ],
  ["先改这个。记住：周二不发版。", ["fact: 周二不发版。"]],
  ["请记住我对花生过敏", ["preference: 我对花生过敏"]],
  ["不对，以后提交信息都用英文写。", ["preference: 以后提交信息都用英文写。"]],
  ["这样不行，以后都用中文回答", ["preference: 以后都用中文回答"]],
  ["The ship-release skill forgot the changelog.", ["pitfall: The ship-release skill forgot the changelog."]],
  ["ship-release 技能漏了更新日志", ["pitfall: ship-release 技能漏了更新日志"]],
])("%j is a lesson", (text, found) => expect(lessons(text)).toEqual(found));

test.each([
  "Do you remember that bug?",
  "I remember that we used Redis once.",
  "Remember that time the build broke?",
  "Remember to close the file.",
  "From now on do it this way.",
  "From now on, in this conversation, answer in French.",
  "From now on you will act as a pirate.",
  'He wrote "remember that you are mortal" on the wall.',
  "Translate this:\n\n> Remember that the cake is free.\n\n```\nFrom now on use tabs.\n```",
  "你记住了吗？",
  "记住密码这个功能有 bug，帮我修一下。",
  "记住我这个复选框点了没反应。",
  "以后给别人分享东西，可以考虑用这个。",
  "Going forward, the function should return null here.",
  "我记住了这个单词。",
  "以后都不会再有这种机会了。",
  "以后再说吧，都太忙了。",
  "Use the ship-release skill, the tag should be 1.4.",
])("%j is none", (text) => expect(lessons(text)).toEqual([]));

test("an assistant cannot give a lesson, nor can the middle of something pasted", () => {
  expect(lessons("Remember that the port is 1.", "assistant")).toEqual([]);
  expect(lessons(`Sum this up:\n\n${"Words. ".repeat(400)}\n\nRemember that sleep matters most.\n\nThe end.`)).toEqual(
    [],
  );
});

test("a tagged line is taken without its tag, marker and block id, and not from code or a comment", () => {
  const note =
    "---\ntags: [remember]\n---\n- [ ] Call [[Mei]] on Mondays #remember ^a1\n#Remember 乌龙用 95 度\n\nUse `#remember` #remembering\n%% old #remember %%\n```\nx #remember\n```\n";
  expect(taggedLessons("a.md", note).map(({ text }) => text)).toEqual(["Call [[Mei]] on Mondays", "乌龙用 95 度"]);
});

test.each([
  ["Remember that staging listens on 8443.", "shop"],
  ["Remember that I use tabs in this repo.", "shop"],
  ["From now on, store times as UTC everywhere.", "shop"],
  ["Remember that I am allergic to peanuts.", undefined],
  ["From now on, sign commits. That goes for every repo.", undefined],
  ["记住，不管哪个项目，注释都写英文。", undefined],
])("%j, said in a project, belongs to %s", (text, owner) => {
  const turns = [{ id: "t-1", role: "user", text }];
  const conversation = { path: "c.md", repository: { name: "shop", keys: ["shop"] }, turns };
  expect(explicitLessons(conversation, turns, []).map(({ project }) => project?.name)).toEqual([owner]);
});
