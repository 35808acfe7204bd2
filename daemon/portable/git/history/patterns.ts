import { asObsidianSpells } from "../../../core/vault/paths.js";

/** A pattern of a `.gitignore` or `.gitattributes`. The `ignore` package cannot say which line matched, or match a file alone. */
export interface Pattern {
  /** `path` is relative to the folder of the pattern's file. */
  matches(path: string, isFolder: boolean): boolean;
}

const CLASSES: Partial<Record<string, string>> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-\\/:-@\\[-`\\{-~",
  space: "\\s",
  upper: "A-Z",
  xdigit: "0-9a-fA-F",
};

const TOKEN = /(?<=^|\/)\*{2,}(?:\/|$)|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\.|./gsu;

const literal = (text: string) =>
  `\\u{${text
    .replace(/^\\(?=.)/s, "")
    .codePointAt(0)!
    .toString(16)}}`;

function sourceOf(token: string): string {
  if (token.startsWith("*")) return token.endsWith("/") ? "(?:.*/)?" : "[^/]*";
  if (token === "?") return "[^/]";
  // Git matches nothing with a bracket that is not closed, or a backslash at the end.
  if (token === "[" || token === "\\") return "(?!)";
  if (!token.startsWith("[")) return literal(token);
  const [, not, members = ""] = /^\[([!^]?)(.*)\]$/s.exec(token)!;
  const set = members.replace(/\[:(\w+):\]|(\\.|.)(?:-(\\.|.))?/gsu, (_, name?: string, from = "", to?: string) =>
    name ? (CLASSES[name] ?? "") : literal(from as string) + (to ? `-${literal(to)}` : ""),
  );
  return `(?!/)[${not ? "^" : ""}${set}]`;
}

export function patternOf(text: string, ignoresCase: boolean): Pattern {
  const isForFolders = text.endsWith("/");
  const glob = asObsidianSpells(text).replace(/\/$/, "");
  const isAnchored = glob.includes("/");
  const tokens = glob.replace(/^\//, "").match(TOKEN) ?? [];
  const coversAllBelow = /(?:^|\/)\*{2,}$/.test(glob);
  const source = tokens.map((token, at) => (coversAllBelow && at === tokens.length - 1 ? ".+" : sourceOf(token)));
  try {
    const expression = new RegExp(`^${source.join("")}$`, ignoresCase ? "isu" : "su");
    return {
      matches: (path, isFolder) =>
        (isFolder || !isForFolders) && expression.test(isAnchored ? path : path.slice(path.lastIndexOf("/") + 1)),
    };
  } catch {
    // A range such as [z-a] holds nothing.
    return { matches: () => false };
  }
}

const ESCAPES: Partial<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

/** Reads a pattern that is quoted as in C, where octal escapes are the bytes of UTF-8. */
export function unquoted(text: string): string {
  if (!text.startsWith('"')) return text;
  return text.slice(1, -1).replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octals: string | undefined, letter: string) => {
    const bytes = octals?.split("\\").slice(1);
    if (!bytes) return ESCAPES[letter] ?? letter;
    return new TextDecoder().decode(Uint8Array.from(bytes, (digits) => parseInt(digits, 8)));
  });
}
