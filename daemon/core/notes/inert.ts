import type { Nodes } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";

const markdown = unified().use(remarkParse).freeze();

/** Neither a space nor a letter, so that what follows a blanked span does not turn into a tag or join one. */
export const BLANK = "\0";

/** Code spans, nested fences, HTML, or indentation that may be code. */
const MAY_HOLD_INERT = /[`<]|~~~|(?:\n[ \t>]*\n|[>*+.)-]|#.*\n)(?: {4}| {0,3}\t)/;

/** remark's time grows faster than its input; past these sizes a pattern stands in for it. */
const MOST_PARSED = 20_000;
const MOST_MARKS = 1_500;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){30}/m;
const SIMPLE_INERT = /^[ \t>]*(```|~~~)[^]{0,5000}?\1|(`{1,2})[^`\n]{1,1000}\2|<!--[^]{0,1000}?-->/gm;

export const blankOut = (text: string) => BLANK.repeat(text.length);

/** Blanks the code and HTML in one block, where nothing counts as a link or a tag. Offsets are kept. */
export function withoutInert(block: string): string {
  if (block.length > MOST_PARSED) return block.replace(SIMPLE_INERT, blankOut);
  if (!MAY_HOLD_INERT.test(block)) return block;
  const isCostly = (block.match(/[[\]*_<]/g)?.length ?? 0) > MOST_MARKS || DEEP_NESTING.test(block);
  return isCostly ? block.replace(SIMPLE_INERT, blankOut) : parsedWithoutInert(block);
}

export function parsedWithoutInert(text: string): string {
  let result = "";
  const visit = (node: Nodes): void => {
    if ("children" in node) return node.children.forEach(visit);
    if (node.type !== "code" && node.type !== "inlineCode" && node.type !== "html") return;
    const [from, to] = [node.position!.start.offset!, node.position!.end.offset!];
    result += text.slice(result.length, from) + BLANK.repeat(to - from);
  };
  visit(markdown.parse(text));
  return result + text.slice(result.length);
}
