import { expect, test } from "vitest";
import { styleFindings } from "../../../daemon/features/guardian/style/rules.js";
import { fileAdding } from "../../support/github-server.js";

test.each([
  ["a.ts", "run(); // TODO: handle errors", "todo"],
  ["a.py", "# FIXME 这里要改\r", "todo"],
  ["a.java", " * TODO explain", "todo"],
  ["a.ts", "// TODO(#12): after the release", undefined],
  ["a.ts", "// Finds each TODO in a note.", undefined],
  ["a.ts", 'const marker = " // TODO";', undefined],
  ["README.md", "# TODO", undefined],
  ["a.tsx", "  if (x) console.log(x);", "debug"],
  ["a.test.ts", 'it.only("works", () => {', "debug"],
  ["a.rs", "let y = dbg!(x);", "debug"],
  ["scripts/a.py", "import pdb; pdb.set_trace()", "debug"],
  ["scripts/a.py", "print(total)", undefined],
  ["cmd/serve/main.go", 'fmt.Println("ready")', undefined],
  ["a.ts", "// console.log(x) would be too loud", undefined],
  ["a.ts", "console.log(x); // eslint-disable-line no-console", undefined],
  ["vendor/a.js", "debugger;", undefined],
  ["legacy/a.js", "debugger;", undefined],
])("in %s, %j is %s", (path, line, kind) => {
  expect(styleFindings([fileAdding(path, line)], ["legacy/"]).leftovers[0]?.kind).toBe(kind);
});

test("only new lines count, by their numbers in the new file", () => {
  const patch =
    "@@ -7,4 +10,5 @@\n // TODO old\n-debugger;\n-// TODO moved\n+  // TODO moved\n+// TODO new\n\\ No newline at end of file";

  expect(styleFindings([{ filename: "a.js", patch }]).leftovers).toEqual([{ kind: "todo", path: "a.js", line: 12 }]);
});

test("a test is asked for when code grows, and not when it only moves", () => {
  const code = fileAdding("src/a.go", ...Array.from({ length: 20 }, (_, at) => `total += ${at}`));
  const emptied = { filename: "src/b.go", status: "removed", patch: code.patch.replaceAll("\n+", "\n-") };

  const untested = [[code], [code, fileAdding("src/a_test.go", "x")], [code, emptied]].map(
    (files) => styleFindings(files).untested,
  );

  expect(untested).toEqual([["src/a.go"], [], []]);
});
