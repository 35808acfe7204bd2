import type { Collector } from "./collector.js";
import { type Fields, fieldsOf, isFields, listOf, parsedOr, stringOf, timeOf } from "./fields.js";
import type { Format } from "./format.js";
import type { DatabaseFormat } from "./sqlite.js";

const ENCODED = "\0json:";

/** A line of `hermes sessions export`, the same wrapped as `{session, messages}`, or one bare message. */
export const hermes: Format = {
  recognises: (record) =>
    ("session_id" in record && "role" in record) ||
    (Array.isArray(record.messages) && ("started_at" in record || "session_id" in record || isFields(record.session))),

  read(record, collector) {
    const isBare = "role" in record;
    const session = isBare
      ? { id: record.session_id }
      : { id: record.session_id, ...fieldsOf(record.session ?? record) };
    if (!openSession(session, collector)) return;
    for (const message of isBare ? [record] : listOf(record.messages).filter(isFields)) readMessage(message, collector);
  },
};

export const hermesDatabase: DatabaseFormat = {
  table: "messages",

  *read(database, collector) {
    const { state } = collector.memo;
    const changed = database.rows(
      "SELECT session_id AS id, max(id) AS last FROM messages WHERE id > ? GROUP BY 1 ORDER BY min(id)",
      Number(state.last ?? 0),
    );
    for (const { id, last } of [...changed]) {
      state.last = Math.max(Number(state.last ?? 0), Number(last));
      const [session = { id }] = database.rows("SELECT * FROM sessions WHERE id = ?", String(id));
      if (!openSession(session, collector)) continue;
      // As bytes, because text would end at the NUL that opens encoded content.
      for (const row of database.rows(
        "SELECT *, CAST(content AS BLOB) AS bytes FROM messages WHERE session_id = ? ORDER BY id",
        String(id),
      )) {
        yield readMessage(
          { ...row, content: row.bytes && new TextDecoder().decode(row.bytes as Uint8Array) },
          collector,
        );
      }
    }
  },
};

function openSession(session: Fields, collector: Collector): boolean {
  if (session.source === "subagent") return false;
  collector.open({
    source: "hermes",
    id: stringOf(session.id),
    title: stringOf(session.title),
    project: stringOf(session.cwd),
    startedAt: timeOf(session.started_at),
    isOffRecord: /cron|webhook|group|channel/.test(`${stringOf(session.source)} ${stringOf(session.chat_type)}`),
  });
  return true;
}

function readMessage(message: Fields, collector: Collector): void {
  // Rows that were compacted away were still said. Other inactive ones, the user took back.
  if ("active" in message && !message.active && !message.compacted) return;
  const raw = message.content;
  const content = typeof raw === "string" && raw.startsWith(ENCODED) ? parsedOr(raw.slice(ENCODED.length), "") : raw;
  const at = timeOf(message.timestamp);
  if (message.role === "tool") return collector.result(stringOf(message.tool_call_id), content);
  if (message.role !== "user" && message.role !== "assistant") return;
  // Not by id: compaction puts the rows that it keeps back in under new ones.
  collector.say(message.role, String(at ?? stringOf(message.id)), content, at);
  const calls = typeof message.tool_calls === "string" ? parsedOr(message.tool_calls, []) : message.tool_calls;
  for (const call of listOf(calls).filter(isFields)) {
    const { name, arguments: input } = fieldsOf(call.function ?? call);
    collector.call(stringOf(call.id), name, input, at);
  }
}
