import { expect, test } from "vitest";
import { notesIn } from "../../support/vault.js";

const TALK = "Notewell/Conversations/2031-04/Talk.md";
const turns = (...said) => said.map(([day, words]) => `## You · 2031-${day} 10:00\n\n${words}\n`).join("\n");

test.each(["where did we hike in March 2024?", "hike 2024年3月", "the hike on 28 March 2024"])(
  "%s favours notes dated then, or just after",
  async (query) => {
    const vault = notesIn({
      "2023-03-30.md": "A hike. A long hike, by the lake.\n",
      "2024-04-01.md": "The hike went up to the ridge, and then we had soup at the hut.\n",
      "2024-04-20.md": "A hike. A short hike, in the woods.\n",
    });
    const { results } = await vault.recall({ query });

    expect(results[0].path).toBe("2024-04-01.md");
    expect(results.map(({ why }) => why.some(({ detail }) => detail.startsWith("dated")))).toEqual([
      true,
      false,
      false,
    ]);
  },
);

test("a turn of the named day does not stand in for an older turn that matched", async () => {
  const vault = notesIn({
    [TALK]: turns(["04-20", "Caching halves the load."], ["05-03", "My cat is called Biscuit."]),
  });
  const texts = async (request) => (await vault.recall(request)).results.map(({ text }) => text);

  expect(await texts({ query: "what did we say about caching yesterday?" })).toEqual(["Caching halves the load."]);
  expect(await texts({ query: "caching", since: "2031-05-01" })).toEqual([]);
});

test("a loose match of the named day stays behind a clear one", async () => {
  const vault = notesIn({
    [TALK]: turns(["05-03", "The visa procedure is slow."]),
    "Boiler.md": "The procedure: close the boiler valve first.\n",
  });

  expect((await vault.paths("boiler valve procedure yesterday"))[0]).toBe("Boiler.md");
});

test.each(["2031-05-03", "what did I write yesterday?"])("%s lists that day's conversation and note", async (query) => {
  const vault = notesIn({ [TALK]: turns(["05-03", "Hello."]), "Daily/2031-05-03.md": "Rain.\n", "Other.md": "Sun.\n" });

  expect(await vault.paths(query)).toEqual([TALK, "Daily/2031-05-03.md"]);
});

test("the named day's note is found among years of notes that match as well", async () => {
  const days = Array.from({ length: 500 }, (_, back) =>
    new Date(Date.UTC(2031, 4, 3 - back)).toISOString().slice(0, 10),
  );
  const vault = notesIn(Object.fromEntries(days.map((day) => [`${day}.md`, "Standup at nine.\n"])));

  expect(await vault.paths("standup yesterday")).toEqual(["2031-05-03.md"]);
});
