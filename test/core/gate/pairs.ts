import { readFileSync } from "node:fs";

/** The labelled pairs, each as a conversation with the turn and the quote that its memory cites. */
export const PAIRS = readFileSync(new URL("pairs.txt", import.meta.url), "utf8")
  .split(/\r?\n/)
  .filter((line) => line !== "" && !line.startsWith("#"))
  .map((line) => {
    const [label, talk, text] = line.replaceAll("\\n", "\n").split(" :: ");
    const said = talk.split(" || ");
    const turns = said.map((words, at) => ({
      id: `t-${at}`,
      role: at % 2 === 0 ? "user" : "assistant",
      time: "2031-05-01",
      text: words.replace(/[«»]/g, ""),
    }));
    const block = `t-${said.findIndex((words) => words.includes("«"))}`;
    return { label, text, block, quote: /«([^»]*)»/.exec(talk)[1], conversation: { path: "c.md", id: "c", turns } };
  });
