/** One of Obsidian's search operators. A `text` is a phrase, or a single word if it is negated. */
export interface Operator {
  field: "text" | "tag" | "path" | "file";
  value: string;
  isNegated: boolean;
}

/**
 * An operator starts after a space, and has none after its colon. Curly quotes count only between
 * spaces, where a keyboard has put them in place of straight ones. Inside a sentence they are punctuation.
 */
const OPERATOR =
  /(^|\s)(-?)(?:(tag|path|file):(?:["“]([^"”]+)["”]|([^\s"“]+))|“([^“”]+)”(?=\s|$)|"([^"]+)"(?!\w))|(^|\s)-(\p{L}[\p{L}\p{N}\p{M}_-]*)(?=[\s?,;？，；。]|$)|"([^"]+)"(?!\w)/giu;

/** Reads `"a phrase"`, `-word`, `tag:`, `path:` and `file:`. A phrase's words stay in the rest, so that they are ranked. */
export function operatorsIn(query: string, isPlainText: (operator: Operator) => boolean = () => false) {
  const operators: Operator[] = [];
  let [rest, from] = ["", 0];
  for (const match of query.matchAll(OPERATOR)) {
    const [whole, , minus, name, quoted, bare, curly, straight, , word, glued] = match;
    const value = (quoted ?? bare ?? curly ?? straight ?? word ?? glued)!.trim();
    const operator: Operator = {
      field: (name?.toLowerCase() ?? "text") as Operator["field"],
      value,
      isNegated: minus === "-" || word !== undefined,
    };
    // A single letter after a dash is a command's flag, and `file://` starts an address.
    if (/^[a-z]$/i.test(word ?? "") || bare?.startsWith("//") || value === "" || isPlainText(operator)) continue;
    operators.push(operator);
    rest += `${query.slice(from, match.index)} ${operator.field === "text" && !operator.isNegated ? `${value} ` : ""}`;
    from = match.index + whole.length;
  }
  return { operators, rest: operators.length > 0 ? (rest + query.slice(from)).replace(/ +/g, " ").trim() : query };
}
