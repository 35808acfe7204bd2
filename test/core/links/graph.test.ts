import { expect, test } from "vitest";
import { LinkGraph } from "../../../daemon/core/links/graph.js";
import { linkTo } from "../../../daemon/core/links/write-link.js";
import { referencesIn } from "../../../daemon/core/notes/references.js";

function graphOf(...paths) {
  const graph = new LinkGraph();
  for (const path of paths) graph.set(path);
  return graph;
}

test.each([
  ["maps/Lima", "travel/maps/Lima.md"],
  ["aps/Lima", undefined],
  ["../Node.js", "Node.js.md"],
  ["./Near", "a/Near.md"],
  ["/Near", undefined],
  ["../../Node.js", undefined],
  ["chart.PNG", "img/chart.png"],
])("from a/Here.md, %s leads to %s", (target, path) => {
  const { resolver } = graphOf("travel/maps/Lima.md", "Node.js.md", "a/Near.md", "img/chart.png");
  expect(resolver.resolve(target, "a/Here.md")).toBe(path);
});

test("a new namesake takes over a link, and its removal hands the link back", () => {
  const graph = graphOf("far/away/Plan.md");
  graph.set("Source.md", ["Plan"]);
  expect(graph.backlinks("far/away/Plan.md")).toEqual(["Source.md"]);

  graph.set("Plan.md");
  expect([graph.links("Source.md"), graph.backlinks("far/away/Plan.md")]).toEqual([["Plan.md"], []]);

  graph.remove("Plan.md");
  expect(graph.links("Source.md")).toEqual(["far/away/Plan.md"]);
});

test("every link that we write leads back to its file", () => {
  const paths = ["Plan.md", "a/Plan.md", "b/Only.md", "n[1] (old).md", "Board.canvas", "读书/三体.md"];
  const { resolver } = graphOf(...paths);
  const followed = paths.map((path) => resolver.resolve(referencesIn(linkTo(path, resolver)).links[0], "a/From.md"));
  expect(followed).toEqual(paths);
});
