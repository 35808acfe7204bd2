import ignore from "ignore";
import type { ChangedFile } from "../github/replies.js";

export interface Leftover {
  kind: "todo" | "debug";
  path: string;
  line: number;
}

export interface StyleFindings {
  leftovers: Leftover[];
  /** The source files that gained code, if that is a good deal and no test changed. */
  untested: string[];
}

/** Fewer new lines than this are a small fix, for which asking for a test is nagging. */
const MIN_UNTESTED_LINES = 20;
/** A longer line is generated or minified. */
const MAX_LINE = 500;

const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kts?|scala|swift|php|cs|c|cc|cpp|h|hpp|dart|exs?|lua|sh)$/;
const NOT_WRITTEN_HERE =
  /(?:^|\/)(?:vendor|third[_-]party|node_modules|dist|generated|fixtures?|testdata|__snapshots__)\/|\.(?:min|pb|generated)\.\w+$/;
const TEST =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e|testdata)\/|(?:^|\/)(?:test_[^/]*|tests?\.\w+)$|[._-](?:test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/;
const INLINE_TEST = /^\s*(?:#\[(?:\w+::)?test\b|#\[cfg\(test\)\]|>>> )/;
/** Printing is what these files are for, and nobody expects tests of them. */
const SCRIPT = /(?:^|\/)(?:scripts?|bin|examples?|docs?|bench|benchmarks?|\.github)\/|\.config\.\w+$|\.sh$/;
const COMMAND_LINE = /(?:^|\/)(?:cli|cmd|commands?)[/.]|(?:^|\/)(?:__)?main(?:__)?\.\w+$/;

const STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const COMMENT = /(?:^|[\s;{])(?:\/\/|\/\*|#(?![[!])|<!--|-- )|^\s*\*(?:\s|$)/;
/** The word opens the comment. One that names a ticket is a plan, and not a leftover. */
const TODO = /^[\s;{/*#<!-]*(?:TODO|FIXME|XXX|HACK)\b(?!.*(?:#\d|https?:|\b[A-Z]{2,}-\d))/;

/** For each language, what is only ever used for debugging, and what a command-line program may use in earnest. */
const DEBUG: { files: RegExp; always?: RegExp; printing?: RegExp }[] = [
  {
    files: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
    always: /^\s*(?:debugger;?\s*$|(?:describe|it|test)\.only\()/,
    printing: /(?:^|[^\w.])console\.(?:log|debug|dir|trace)\(/,
  },
  { files: /\.py$/, always: /(?:^|[\s;])(?:breakpoint|i?pdb\.set_trace)\(\)/, printing: /^\s*p?print\(/ },
  { files: /\.rb$/, always: /\bbinding\.(?:pry|irb)\b|^\s*(?:byebug|debugger)\s*$/, printing: /^\s*(?:puts|pp) / },
  { files: /\.go$/, always: /\bspew\.Dump\(|^\s*println\(/, printing: /^\s*fmt\.Print(?:ln|f)?\(/ },
  { files: /\.rs$/, always: /\bdbg!\(/ },
  { files: /\.(?:java|kts?|scala)$/, printing: /\bSystem\.(?:out|err)\.print|\.printStackTrace\(\)/ },
  { files: /\.php$/, always: /(?:^|[\s;])(?:var_dump|dd)\(/ },
  { files: /\.exs?$/, always: /\bIO\.inspect\b|\bIEx\.pry\b/ },
];

/** The lines that a patch adds, with their numbers in the new file. A line that only moved within it is not new. */
function addedLines(patch: string): { line: number; text: string }[] {
  const rows = patch.split(/\r?\n/);
  const removed = new Set(rows.filter((row) => row.startsWith("-")).map((row) => row.slice(1).trim()));
  const added = [];
  let line = 0;
  for (const row of rows) {
    const start = /^@@ -[\d,]+ \+(\d+)/.exec(row)?.[1];
    if (start) line = Number(start);
    else if (row.startsWith("+")) added.push({ line: line++, text: row.slice(1) });
    else if (!/^[-\\]/.test(row)) line++;
  }
  return added.filter(({ text }) => text.length <= MAX_LINE && !removed.has(text.trim()));
}

function codeAndComment(text: string): [code: string, comment: string] {
  const bare = text.replace(STRING, "$1$1");
  const at = COMMENT.exec(bare)?.index ?? bare.length;
  return [bare.slice(0, at), bare.slice(at)];
}

/** Lines of code gained, less those lost, so that code which is only moved or reworded needs no new test. */
function growthOf(patch: string): number {
  const code = patch.split("\n").filter((row) => row.length <= MAX_LINE && /\w/.test(codeAndComment(row.slice(1))[0]));
  return code.filter((row) => row.startsWith("+")).length - code.filter((row) => row.startsWith("-")).length;
}

function kindOfLeftover(path: string, text: string): Leftover["kind"] | undefined {
  const [code, comment] = codeAndComment(text);
  if (TODO.test(comment)) return "todo";
  const { always, printing } = DEBUG.find(({ files }) => files.test(path)) ?? {};
  const mayPrint = SCRIPT.test(path) || COMMAND_LINE.test(path) || /eslint-disable|noqa|nolint/.test(comment);
  return always?.test(code) || (!mayPrint && printing?.test(code)) ? "debug" : undefined;
}

/** Reads a pull request's patches as text. `ignored` holds patterns as in `.gitignore`. */
export function styleFindings(files: ChangedFile[], ignored: string[] = []): StyleFindings {
  const rules = ignore({ allowRelativePaths: true }).add(ignored);
  const sources = files
    .filter(({ filename }) => SOURCE.test(filename) && !NOT_WRITTEN_HERE.test(filename) && !rules.ignores(filename))
    .map(({ filename, patch }) => ({ path: filename, patch, added: addedLines(patch) }));
  const leftovers = sources.flatMap(({ path, added }) =>
    added.flatMap(({ line, text }) => {
      const kind = kindOfLeftover(path, text);
      return kind ? [{ kind, path, line }] : [];
    }),
  );

  const hasTests =
    files.some(({ filename, status }) => TEST.test(filename) && status !== "removed") ||
    sources.some(({ added }) => added.some(({ text }) => INLINE_TEST.test(text)));
  const grown = sources
    .filter(({ path }) => !SCRIPT.test(path))
    .map(({ path, patch }) => ({ path, lines: growthOf(patch) }))
    .sort((a, b) => b.lines - a.lines);
  const isUntested = !hasTests && grown.reduce((sum, { lines }) => sum + lines, 0) >= MIN_UNTESTED_LINES;
  return { leftovers, untested: isUntested ? grown.filter(({ lines }) => lines > 0).map(({ path }) => path) : [] };
}
