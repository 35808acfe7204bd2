import type { Memory } from "../../core/memory/memories.js";
import { repeatKeyOf } from "../../core/memory/repeats.js";
import { ownWords } from "../../core/gate/evidence.js";
import { redact } from "../../core/safety/secrets.js";
import { shortHash } from "../../core/text/hash.js";
import { readingLength } from "../../core/text/script.js";
import { clipped } from "../../kernel/model/material.js";
import type { State } from "../../kernel/ports/state.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { Input } from "../api.js";
import { repeatChange } from "./changes.js";
import { startingMemory } from "./hooks/at-start.js";
import { type LastTimeDeps, whereWorkStopped } from "./hooks/last-time.js";
import { nudgeAtStart, type NudgeDeps, nudgeOnPrompt } from "./hooks/nudges.js";
import { fixesFor } from "./hooks/on-failure.js";
import { type Item, memoryItem, type PromptDeps, relatedToPrompt } from "./hooks/on-prompt.js";
import { memoryRepeatedBy } from "./hooks/repeated.js";
import { scopeAt } from "./hooks/scope.js";
import { Sessions } from "./hooks/sessions.js";
import { corrects } from "./hooks/signs.js";
import { forAgent, givenKeyOf, plainLine } from "./wording.js";

export type ContextDeps = PromptDeps &
  LastTimeDeps &
  NudgeDeps & { state: State; writes: Pick<WriteQueue, "submit">; isDaemon: () => boolean };

type Event = Input<"agent/context">;

/** Past this, an agent cuts the text. Claude Code counts characters, and Codex bytes. */
const MAX_CONTEXT = 10_000;
/** A prompt says what it wants at its start or its end, and what lies between was pasted. */
const PROMPT_LENGTH = 400;
const FIX_LENGTH = 1000;

/** Decides what an agent is told at each of its hooks. */
export class HookContext {
  private readonly sessions: Sessions;

  constructor(private readonly deps: ContextDeps) {
    this.sessions = new Sessions(deps.state, deps.now);
  }

  async textFor(event: Event): Promise<string> {
    const { prompt, failure } = event;
    const lines = await (failure
      ? this.onFailure(event, failure)
      : prompt === undefined
        ? this.atStart(event)
        : this.onPrompt(event, prompt));
    return lines.length === 0 ? "" : forAgent(lines.join("\n"));
  }

  private async atStart({ folder, session, source = "startup", countsBytes }: Event): Promise<string[]> {
    const { deps, sessions } = this;
    const scope = await scopeAt(deps, folder);
    const isFresh = source === "startup" || source === "clear";
    const closing = [
      ...(isFresh && !deps.learning.isExcluded(folder) ? await whereWorkStopped(deps, scope) : []),
      ...(isFresh && session ? await nudgeAtStart(deps, sessions, scope.project, folder) : []),
    ];
    // A resumed conversation still holds what it was given, so it gets only what is new.
    const had = source === "resume" ? sessions.read(session).given : [];

    const policy = this.policy();
    const sizeOf = (text: string) => (countsBytes ? new TextEncoder().encode(text) : text).length;
    const lineOf = (memory: Memory) => redact(policy.mask(plainLine(memory), memory.path));
    const room = { size: MAX_CONTEXT - sizeOf(forAgent(closing.join("\n"))), sizeOf };
    const { lines, given } = startingMemory(scope, lineOf, room, (memory) => !had.includes(givenKeyOf(memory)));
    sessions.update(session, ({ nudgedAt }) => ({
      given: [...new Set([...had, ...given.map(givenKeyOf)])],
      hasPrompted: !isFresh,
      nudgedAt: source === "resume" ? nudgedAt : undefined,
    }));
    return [...lines, ...closing];
  }

  private async onPrompt({ folder, session: id }: Event, typed: string): Promise<string[]> {
    const { deps, sessions } = this;
    const prompt = clipped(typed.trim(), PROMPT_LENGTH).replace("[… left out …]", "");
    if (readingLength(prompt) < 4) return [];
    const [scope, session] = [await scopeAt(deps, folder), sessions.read(id)];
    const items = await relatedToPrompt(deps, scope, prompt, session.given);

    const said = ownWords(prompt);
    const had = (memory: Memory) => session.given.includes(givenKeyOf(memory));
    const repeated = corrects(said, session.hasPrompted)
      ? memoryRepeatedBy(said, scope.memories.filter(had))
      : undefined;
    if (repeated && !deps.learning.isExcluded(folder)) await this.countRepeat(repeated, id);
    const nudge = id && !repeated ? nudgeOnPrompt(deps, session, said, folder) : [];

    sessions.update(id, ({ given, nudgedAt }) => ({
      given: [...given, ...items.map(({ key }) => key)],
      hasPrompted: true,
      nudgedAt: nudge.length > 0 ? deps.now().getTime() : nudgedAt,
    }));
    return [...titled("The user's Notewell vault holds this, which may bear on the prompt:", items), ...nudge];
  }

  /** A fix is told once even if the conversation began with it, since the agent has just shown that it missed it. */
  private async onFailure({ folder, session }: Event, failure: NonNullable<Event["failure"]>): Promise<string[]> {
    const { memories } = await scopeAt(this.deps, folder);
    const [policy, { given }] = [this.policy(), this.sessions.read(session)];
    const asFix = ({ key }: Item) => shortHash("fix", key);
    const items = fixesFor(failure, memories)
      .map((memory) => memoryItem(policy, memory, FIX_LENGTH))
      .filter((item) => !given.includes(asFix(item)));
    this.sessions.update(session, () => ({ given: [...given, ...items.flatMap((item) => [item.key, asFix(item)])] }));
    return titled("This error has come up before, and the user's Notewell vault holds what was learned:", items);
  }

  /** The user is waiting, so a daemon commits the count after it has answered. A lost count never fails the hook. */
  private async countRepeat(memory: Memory, session: string | undefined): Promise<void> {
    const { writes, now, isDaemon } = this.deps;
    const key = repeatKeyOf(memory);
    const repeat = { id: shortHash(session, key), at: now().toISOString(), memory: key };
    const counted = writes.submit(repeatChange, repeat).catch(() => undefined);
    if (!isDaemon()) await counted;
  }

  private policy() {
    return this.deps.settings.policy(this.deps.settings.read());
  }
}

const titled = (title: string, items: Item[]) => (items.length > 0 ? [title, ...items.map(({ line }) => line)] : []);
