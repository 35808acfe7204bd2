import { expect, test } from "vitest";
import { readMessage } from "../../../daemon/features/chat/read-message.js";
import messages from "./messages.json" with { type: "json" };

const read = (text) => readMessage(text, ["brew"]);

test("every thought is kept word for word, however much it sounds like a command", () => {
  expect(messages.thoughts.filter((text) => read(text).kind !== "keep" || read(text).text !== text)).toEqual([]);
});

test("a plain request is searched for by its subject, and can still be kept", () => {
  const found = messages.requests.map((text) => [text, read(text)]);
  expect(found).toEqual(messages.requests.map((typed) => [typed, { kind: "find", query: "tea", typed }]));
});

test("what could be either is kept and searched for", () => {
  expect(messages.either.filter((text) => read(text).kind !== "keep" || !read(text).search)).toEqual([]);
});

test.each([
  ["Undo.", { kind: "choose", word: "undo" }],
  ["撤銷", { kind: "choose", word: "undo" }],
  ["同意３", { kind: "choose", word: "yes", number: 3 }],
  ["/digest@notes_bot", { kind: "digest" }],
  ["记住：周二发布", { kind: "remember", text: "周二发布" }],
  ["Remember that I write in British English", { kind: "remember", text: "I write in British English" }],
  ["run brew: sencha", { kind: "run", name: "brew", text: "sencha" }],
  ["/运行 brew", { kind: "run", name: "brew", text: "" }],
  ["/keep undo", { kind: "keep", text: "undo" }],
])("%s is a command", (text, action) => expect(read(text)).toMatchObject(action));
