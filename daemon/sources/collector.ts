import {
  type Conversation,
  OWN_CONTEXT_TAG,
  type Role,
  type ToolCall,
  type Turn,
} from "../core/conversations/conversation.js";
import { shortHash } from "../core/text/hash.js";
import { withoutHalfCharacter } from "../core/text/script.js";
import { type Fields, isFields, parsedOr, stringOf, textsIn } from "./fields.js";
import { withoutInjected } from "./injected.js";

type Header = Omit<Conversation, "turns" | "id"> & { id: string | undefined };

/** What a reader must know to go on in the middle of a file. It is saved as JSON with the file's cursor. */
export interface Memo {
  header?: Header;
  /** The reader's own. */
  state: Record<string, string | number | boolean | undefined>;
}

/** A longer message becomes several turns, so that no note outgrows its limit and no word is dropped. */
const LONGEST_TURN = 100_000;
/** Far more than a trace shows, so that a secret is still whole when it is looked for. */
const KEPT_OF_TOOL = 3000;
const TELLING_INPUTS = ["command", "cmd", "file_path", "path", "pattern", "query", "url", "skill", "code"];

/** Gathers what a reader finds into conversations. */
export class Collector {
  /** About how many characters wait to be taken. */
  size = 0;
  private closed: Conversation[] = [];
  private turns: Turn[] = [];
  private readonly calls = new Map<string, ToolCall[]>();

  constructor(readonly memo: Memo = { state: {} }) {}

  /** Begins a conversation, unless it is the one under way. What is known of that one already stays. */
  open(header: Header): void {
    const current = this.memo.header;
    const isSame = current?.source === header.source && (header.id === undefined || header.id === current.id);
    if (current && !isSame) this.close();
    const known = Object.entries(isSame ? current : {}).filter(([, value]) => value !== undefined);
    const opened: Header = { ...header, ...Object.fromEntries(known) };
    const { project, laterFolders = [] } = opened;
    if (header.project && ![project, ...laterFolders].includes(header.project)) {
      opened.laterFolders = [...laterFolders, header.project];
    }
    this.memo.header = opened;
  }

  retitle(title: string | undefined): void {
    if (this.memo.header && title) this.memo.header.title = title;
  }

  close(): void {
    this.closed.push(...this.stretch(this.turns.splice(0)));
    this.calls.clear();
    this.memo.header = undefined;
  }

  /** `key` names the message in its source. The words count too, since some sources use a key twice. */
  say(role: Role, key: string, content: unknown, at: number | undefined): void {
    const parts = textsIn(content).map((part) => withoutInjected(this.source, role, part));
    for (const [place, text] of partsOf(parts.filter(Boolean).join("\n\n")).entries()) {
      this.add({ id: `t-${shortHash(key, role, text, place)}`, role, text, at, tools: [] });
    }
  }

  call(id: string | undefined, name: unknown, given: unknown, at: number | undefined): void {
    const call = { name: stringOf(name) ?? "tool", input: kept(inputOf(given)) };
    if (this.turns.at(-1)?.role !== "assistant") {
      const key = id ?? this.turns.at(-1)?.id;
      this.add({ id: `t-${shortHash(key, call.name, call.input)}`, role: "assistant", text: "", at, tools: [] });
    }
    this.turns.at(-1)!.tools.push(call);
    this.calls.set(id ?? "", [...(this.calls.get(id ?? "") ?? []), call]);
    this.size += 2 * call.input.length;
  }

  /** A result whose call is unknown goes to one that had no id, or else is dropped. */
  result(id: string | undefined, content: unknown, failed = false): void {
    const call = (this.calls.get(id ?? "") ?? this.calls.get(""))?.shift();
    if (!call) return;
    const text = textsIn(content).join("\n");
    const isOurs =
      /notewell/i.test(call.name) || /\bnotewell(?:\.js)? \w/.test(call.input) || text.includes(OWN_CONTEXT_TAG);
    Object.assign(call, { failed, ...(!isOurs && { result: withoutInjected(this.source, "user", kept(text)) }) });
    this.size += call.result?.length ?? 0;
  }

  /** Hands over what is gathered. Before the end, the last turn stays for the tool calls that may follow it. */
  take(isEnd: boolean): Conversation[] {
    const taken = [...this.closed, ...this.stretch(this.turns.splice(0, this.turns.length - (isEnd ? 0 : 1)))];
    for (const [id, calls] of this.calls) if (calls.length === 0) this.calls.delete(id);
    [this.closed, this.size] = [[], 0];
    return taken;
  }

  private get source(): string {
    return this.memo.header?.source ?? "";
  }

  private add(turn: Turn): void {
    if (this.memo.header) this.memo.header.id ??= turn.id;
    this.turns.push(turn);
    this.size += turn.text.length + 100;
  }

  private stretch(turns: Turn[]): Conversation[] {
    const { header } = this.memo;
    return header?.id === undefined || turns.length === 0 ? [] : [{ ...header, id: header.id, turns }];
  }
}

/** A copy, since a slice would keep megabytes of tool output alive. */
const kept = (text: string) => Buffer.from(text.slice(0, KEPT_OF_TOOL)).toString();

function inputOf(given: unknown): string {
  const input = typeof given === "string" ? parsedOr(given, given) : given;
  if (typeof input === "string") return input;
  const fields: Fields = isFields(input) ? input : {};
  const telling = TELLING_INPUTS.map((name) => fields[name]).find(Boolean);
  if (Array.isArray(telling)) return telling.map(stringOf).join(" ");
  return stringOf(telling) ?? (Object.keys(input ?? {}).length > 0 ? JSON.stringify(input) : "");
}

/** Cuts at a blank line where it can, which no key spans, else at a line end or a space. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  for (let from = 0; from < text.length;) {
    const window = text.slice(from, from + LONGEST_TURN);
    const gaps = from + window.length < text.length ? ["\n\n", "\n", " "] : [];
    const cut = gaps.map((gap) => window.lastIndexOf(gap)).find((at) => at > LONGEST_TURN / 2);
    parts.push(cut ? window.slice(0, cut + 1) : window.length > 1 ? withoutHalfCharacter(window) : window);
    from += parts.at(-1)!.length;
  }
  return parts;
}
