import { expect, test } from "vitest";
import { linkTo } from "../../../daemon/core/links/write-link.js";
import { referencesIn } from "../../../daemon/core/notes/references.js";
import { catalogOf, put } from "../../support/catalog.js";

async function resolverOf(...paths) {
  return (await catalogOf(Object.fromEntries(paths.map((path) => [path, undefined])))).graph.resolver;
}

test.each([
  ["maps/Lima", "travel/maps/Lima.md"],
  ["aps/Lima", undefined],
  ["../Node.js", "Node.js.md"],
  ["./Near", "a/Near.md"],
  ["/Near", undefined],
  ["../../Node.js", undefined],
  ["chart.PNG", "img/chart.png"],
])("from a/Here.md, %s leads to %s", async (target, path) => {
  const resolver = await resolverOf("travel/maps/Lima.md", "Node.js.md", "a/Near.md", "img/chart.png");
  expect(resolver.resolve(target, "a/Here.md")).toBe(path);
});

test("a new namesake takes over a link, and its removal hands the link back", async () => {
  const catalog = await catalogOf({ "far/away/Plan.md": "", "Source.md": "[[Plan]]" });
  const { graph } = catalog;
  expect(graph.backlinks("far/away/Plan.md")).toEqual(["Source.md"]);

  await put(catalog, { "Plan.md": "" });
  expect([graph.links("Source.md"), graph.backlinks("far/away/Plan.md")]).toEqual([["Plan.md"], []]);

  catalog.remove(["Plan.md"]);
  expect(graph.links("Source.md")).toEqual(["far/away/Plan.md"]);
});

test("every link that we write leads back to its file", async () => {
  const paths = ["Plan.md", "a/Plan.md", "b/Only.md", "n[1] (old).md", "Board.canvas", "读书/三体.md"];
  const resolver = await resolverOf(...paths);
  const followed = paths.map((path) => resolver.resolve(referencesIn(linkTo(path, resolver)).links[0], "a/From.md"));
  expect(followed).toEqual(paths);
});
