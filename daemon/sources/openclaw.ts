import { decompress } from "fzstd";
import type { Collector } from "./collector.js";
import { fieldsOf, isFields, listOf, parsedOr, stringOf, timeOf } from "./fields.js";
import type { Format } from "./format.js";
import type { Database, DatabaseFormat } from "./sqlite.js";

export const openClaw: Format = {
  recognises: (event) =>
    (event.type === "session" && "id" in event) || (event.type === "message" && "message" in event),

  read(event, collector) {
    if (event.type === "session") {
      return collector.open({ source: "openclaw", id: stringOf(event.id), project: stringOf(event.cwd) });
    }
    const { message } = event;
    if (!isFields(message)) return false;
    if (message.model === "delivery-mirror" || fieldsOf(message.provenance).kind === "inter_session") return;
    collector.open({ source: "openclaw", id: undefined });
    const at = timeOf(event.timestamp) ?? timeOf(message.timestamp);
    if (message.role === "toolResult") {
      return collector.result(stringOf(message.toolCallId), message.content, message.isError === true);
    }
    if (message.role !== "user" && message.role !== "assistant") return;
    collector.say(message.role, `${stringOf(event.id)} ${at}`, message.content, at);
    for (const block of listOf(message.content).filter(isFields)) {
      if (block.type === "toolCall") collector.call(stringOf(block.id), block.name, block.arguments, at);
    }
  },
};

export const openClawDatabase: DatabaseFormat = {
  table: "transcript_events",

  *read(database, collector) {
    const { state } = collector.memo;
    const changed = database.rows(
      "SELECT session_id AS id, max(created_at) AS last FROM transcript_events GROUP BY 1 HAVING last >= ? ORDER BY min(created_at)",
      Number(state.last ?? 0),
    );
    for (const { id, last } of [...changed]) {
      state.last = Math.max(Number(state.last ?? 0), Number(last));
      yield* readSession(database, String(id), collector);
      collector.close();
    }
  },
};

function* readSession(database: Database, id: string, collector: Collector): Generator<void | false> {
  const [window = {}] = database.has("session_windows")
    ? database.rows("SELECT * FROM session_windows WHERE session_id = ?", id)
    : [];
  const key = stringOf(window.session_key) ?? "";
  if (key.includes(":subagent:")) return;
  // In these, the "user" may be someone else, a timer or an incoming email.
  const isOffRecord =
    /(?:^|:)(?:group|channel|cron|hook):/.test(key) ||
    /group|channel/.test(stringOf(window.chat_type) ?? "") ||
    Boolean(window.hook_external_content_source);
  collector.open({ source: "openclaw", id, title: stringOf(window.display_name), isOffRecord });
  const active = database.has("session_transcript_active_events")
    ? [...database.rows("SELECT event_seq FROM session_transcript_active_events WHERE session_id = ?", id)]
    : [];
  const branch = new Set(active.map((row) => row.event_seq));
  const branchEnd = active.reduce((last, row) => Math.max(last, Number(row.event_seq)), -1);
  for (const row of database.rows("SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq", id)) {
    const event = eventOf(row.event_json, row.event_zstd);
    const isAbandoned = Number(row.seq) < branchEnd && !branch.has(row.seq) && fieldsOf(event).type !== "session";
    if (!isFields(event)) yield false;
    else if (openClaw.recognises(event) && !isAbandoned) {
      yield openClaw.read(event.type === "session" ? { ...event, id } : event, collector);
    }
  }
}

/** Long events are stored compressed. */
function eventOf(json: unknown, packed: unknown): unknown {
  try {
    return parsedOr(stringOf(json) ?? new TextDecoder().decode(decompress(packed as Uint8Array)), undefined);
  } catch {
    return undefined;
  }
}
