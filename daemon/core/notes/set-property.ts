import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";
import { bomOf, lineEndOf, linesOf, linesWithEnds } from "../text/lines.js";
import { readProperties } from "./properties.js";
import { withProperties } from "./with-properties.js";

/**
 * Sets or removes one property, and keeps every other byte. It returns nothing if the properties are written in a way
 * that does not allow that.
 */
export function setProperty(text: string, name: string, value: string | string[] | undefined): string | undefined {
  const { values, lineCount, problem } = readProperties(linesOf(text));
  if (problem) return undefined;
  const lines = linesWithEnds(text.slice(bomOf(text).length));
  const source = lines.slice(1, Math.max(1, lineCount - 1)).join("");
  const { contents } = parseDocument(source, { schema: "failsafe", logLevel: "silent" });
  if (isMap(contents) && contents.flow) return undefined;
  if (!values.has(name)) return withProperties(text, { [name]: value });

  const pair = isMap(contents)
    ? contents.items.find(({ key }) => isScalar(key) && String(key.value).toLowerCase() === name)
    : undefined;
  if (!pair || !isNode(pair.value)) return undefined;
  const start = pair.key.range[0];
  const old = source.slice(start, pair.value.range[1]).trimEnd();
  // A comment between the items of a list would be lost.
  if (/\s#/.test(old)) return undefined;
  const rest = source.slice(start + old.length);
  const written =
    value === undefined
      ? rest.replace(/^[ \t]*(?:\r\n?|\n)/, "")
      : stringify({ [name]: value }, { lineWidth: 0 })
          .trimEnd()
          .replaceAll("\n", lineEndOf(text)) + rest;
  const edited = bomOf(text) + lines[0]! + source.slice(0, start) + written + lines.slice(lineCount - 1).join("");
  return readProperties(linesOf(edited)).problem ? undefined : edited;
}
