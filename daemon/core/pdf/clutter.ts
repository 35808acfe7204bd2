import type { Line } from "./lines.js";

const PAGE_NUMBER =
  /^[-–—·[( ]*(?:(?:page|p\.|第) ?)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})) ?页?(?: ?(?:of|\/|[,，/]? ?共) ?\d{1,4} ?页?)?[-–—·\]) ]*$/i;
const LEADER = /(?: ?[.·…]){5,}/g;
const PACKED = /^[A-Za-z0-9+/]{60,}={0,2}$/;
const PACKED_END = /^[A-Za-z0-9+/]+={0,2}$/;
const MAX_HEAD_LENGTH = 160;
/** A running head stands at least this many times its font's size from the text. */
const HEAD_DISTANCE = 1.7;
const MIN_REPEATS = 3;
const MIN_CONTENTS_ENTRIES = 5;

/** Leaves out the lines that nobody would quote: running heads, page numbers, tables of contents and packed data. */
export function withoutClutter(pages: Line[][], isHeading: (line: Line) => boolean): Line[][] {
  const margins = pages.map((lines) => marginsOf(lines).filter((line) => !isHeading(line)));
  const dropped = new Set([...runningHeads(margins), ...margins.flat().filter(({ text }) => PAGE_NUMBER.test(text))]);
  let isInPacked = false;
  // A private key could be cut over passages or pages, and its parts would not be recognised as a secret.
  const isPacked = (line: Line) => {
    const isEnd = isInPacked && PACKED_END.test(line.text) && !isHeading(line);
    // Only one short line ends the data. The lines of a single word after it are text again.
    isInPacked = PACKED.test(line.text);
    return isInPacked || isEnd;
  };
  return pages.map((lines) =>
    withoutContents(
      lines.filter((line) => !dropped.has(line) && !isPacked(line)),
      pages.length,
    ),
  );
}

/** The one or two rows at the top and at the bottom of a page, if they stand apart from the rest. */
function marginsOf(lines: Line[]): Line[] {
  const fromTop = [...lines].sort((a, b) => b.y - a.y);
  return [fromTop, [...fromTop].reverse()].flatMap((sorted) => {
    const distance = (from: number, to: number) => Math.abs(sorted[from]!.y - sorted[to]!.y) / sorted[from]!.size;
    const end = sorted.findIndex((_, at) => at > 0 && distance(at - 1, at) > HEAD_DISTANCE);
    const isMargin = end > 0 && distance(0, end - 1) < HEAD_DISTANCE;
    return isMargin ? sorted.slice(0, end).filter(({ text }) => text.length <= MAX_HEAD_LENGTH) : [];
  });
}

/** Finds the lines that come back at one height with the same words, whatever their numbers. */
function runningHeads(margins: Line[][]): Line[] {
  const rows = groupBy(margins.flat(), ({ y }) => Math.round(y / 2));
  const needed = Math.max(2, Math.min(MIN_REPEATS, margins.length));
  return rows.flatMap((row) => {
    const alike = groupBy(row, ({ text }) => text.replace(/\d+|\b[ivx]+$|^[ivx]+\b/g, "").trim());
    const repeated = alike.filter((lines) => lines.length >= needed && differsOnlyByPage(lines)).flat();
    // A short chapter's head does not repeat, but it stands where the others do.
    return repeated.length >= MIN_REPEATS && 2 * repeated.length > row.length ? row : repeated;
  });
}

/** Statements and invoices repeat a line with other amounts, which is content. In a head, only one number changes. */
function differsOnlyByPage(lines: Line[]): boolean {
  const numbers = lines.map(({ text }) => text.match(/\d+/g) ?? []);
  const follows = (own: string[], at: number) => {
    const before = numbers[at - 1] ?? own;
    const steps = own.map((number, place) => Number(number) - Number(before[place])).filter((step) => step !== 0);
    return steps.length === 0 || (steps.length === 1 && steps[0]! > 0 && steps[0]! <= 2);
  };
  return 3 * numbers.filter(follows).length > 2 * lines.length;
}

/** An entry of a table of contents or an index has a row of dots, and then a page that the file has. */
function withoutContents(lines: Line[], pageCount: number): Line[] {
  const short = lines.map((line) => ({ ...line, text: line.text.replace(LEADER, " … ").replace(/ +/g, " ").trim() }));
  const isEntry = ({ text }: Line) => Number(/ … (\d+)[\d, ]*$/.exec(text)?.[1]) <= pageCount;
  return short.filter(isEntry).length >= MIN_CONTENTS_ENTRIES ? short.filter((line) => !isEntry(line)) : short;
}

function groupBy(lines: Line[], keyOf: (line: Line) => string | number): Line[][] {
  const groups = new Map<string | number, Line[]>();
  for (const line of lines) {
    const key = keyOf(line);
    if (!groups.get(key)?.push(line)) groups.set(key, [line]);
  }
  return [...groups.values()];
}
