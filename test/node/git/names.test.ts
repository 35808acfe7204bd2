import fc from "fast-check";
import { expect, test } from "vitest";
import { nulSeparated } from "../../../daemon/node/git/git.js";
import { hiddenAreaOf } from "../../../daemon/portable/git/keep-out.js";
import { bytesOfName, fieldsOf } from "../../../daemon/node/git/sync/names.js";
import { leavesTheVault } from "../../../daemon/portable/git/checkout/names.js";
import { folders, holds, name } from "../../support/file-names.js";

test("any bytes survive as a name, beside any others", () => {
  const bytes = fc.oneof(name, fc.uint8Array({ min: 1 })).map((each) => Buffer.from(each));
  holds(fc.array(bytes), (names) => {
    expect(fieldsOf(nulSeparated(names)).map(bytesOfName)).toEqual(names);
  });
});

test("a path leaves the vault if any part does, and not otherwise", () => {
  const way = fc.constantFrom("..", ".git", ".GIT. ", "git~1", ".g\u200cit", ".git::$DATA", "a\\..");
  holds(folders, way, name, (above, part, file) => {
    expect([`${above}${part}/${file}`, above + file].map(leavesTheVault)).toEqual([true, false]);
  });
});

test("a hidden area is the first hidden folder, with one folder below it", () => {
  holds(folders, name, folders, (above, inner, below) => {
    expect(hiddenAreaOf(`${above}.app/${inner}`)).toBe(`${above}.app/`);
    expect(hiddenAreaOf(`${above}.app/${inner}/${below}.other/a`)).toBe(`${above}.app/${inner}/`);
  });
});
