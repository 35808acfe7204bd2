import { expect, test } from "vitest";
import { askingIn } from "../../../daemon/core/recall/request/asking.js";

test.each([
  ["I'm writing a post about river ferries, what do I have?", "river ferries"],
  ["I’m giving a keynote on writing about food. Anything?", "writing about food"],
  ["Could you go through my notes for anything on cold brew?", "cold brew"],
  ["What have I written about rye?", "rye"],
  ["working on an essay about why maps lie - what's in my notes", "why maps lie"],
  ["tide tables, any notes?", "tide tables"],
  ["find quotes about tea in my notes for my next post", "tea"],
  ["find material for sleep and memory", "sleep and memory"],
  ['我要写一篇关于"工程团队决策机制"的文章，给我找一下相关的素材', '"工程团队决策机制"'],
  ["想写一篇怎么挑茶壶的随笔，我以前记过什么吗？", "怎么挑茶壶"],
  ["I'm writing about research, what do I have on this topic?", "research"],
  ["what have I written about play, ideas, and research?", "play, ideas, and research"],
  ["我想写一篇关于笔记的文章，帮我找素材", "笔记"],
  ["我要寫一篇關於時間管理的文章，給我找一下相關的素材", "時間管理"],
  ["读书笔记里有什么关于习惯的内容", "习惯"],
  ["帮我找一下猫的素材", "猫"],
  ["我写过哪些关于 Rust 的笔记", "Rust"],
])("%s asks for material on %s", (request, subject) => {
  expect(askingIn(request)).toEqual({ subject, wantsMaterial: true });
});

test("a question about what was said has a subject too, and wants an answer", () => {
  expect(askingIn("what did we say about caching?")).toEqual({ subject: "caching", wantsMaterial: false });
});

test.each([
  "What port does staging use?",
  "Notes on the Synthesis of Form",
  "how to write a blog post about food",
  "search engines",
  "find . -name foo",
  "what do I have?",
  "when did I last go to the dentist?",
  "怎么写一篇好文章",
  "关于时间的哲学",
  "写一篇文章的技巧",
  "复合材料有什么优点？",
  "如何做一个好父亲",
  "我有什么食物过敏？",
])("%s is searched as it is", (query) => {
  expect(askingIn(query)).toBeUndefined();
});
