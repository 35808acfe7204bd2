import { type Fields, fieldsOf, isFields, stringOf, textsIn, timeOf } from "./fields.js";
import type { Format } from "./format.js";

/** ChatGPT's own marks for citations and widgets, which mean nothing outside it. */
const WIDGET = /\ue200[^\ue201]{0,2000}\ue201|[\ue200-\ue206]/g;

export const chatGpt: Format = {
  recognises: (record) => "mapping" in record,

  read(record, collector) {
    if (!isFields(record.mapping)) return false;
    const startedAt = timeOf(record.create_time);
    collector.open({
      source: "chatgpt",
      id: stringOf(record.conversation_id ?? record.id),
      title: stringOf(record.title),
      startedAt,
      isOffRecord: record.is_do_not_remember === true,
    });
    for (const [id, node] of currentBranch(record.mapping, stringOf(record.current_node))) {
      const { author, recipient = "all", content, metadata, create_time: time } = fieldsOf(node.message);
      const [{ role }, { content_type: type, parts, text }, at] = [fieldsOf(author), fieldsOf(content), timeOf(time)];
      if (fieldsOf(metadata).is_visually_hidden_from_conversation) continue;
      if (role === "tool") collector.result(undefined, parts ?? text);
      else if (role === "assistant" && recipient !== "all") {
        collector.call(undefined, recipient, textsIn(parts ?? text).join("\n"), at);
      } else if ((role === "user" || role === "assistant") && (type === "text" || type === "multimodal_text")) {
        const said = textsIn(parts).map((part) => (role === "user" ? part : part.replace(WIDGET, "")));
        collector.say(role, id, said, at);
      }
    }
    collector.close();
  },
};

/** The other branches are edits and regenerations. With no current one named, the last node written stands for it. */
function currentBranch(mapping: Fields, current: string | undefined): [id: string, node: Fields][] {
  const branch = new Map<string, Fields>();
  let id = current !== undefined && current in mapping ? current : Object.keys(mapping).at(-1);
  while (id !== undefined && isFields(mapping[id]) && !branch.has(id)) {
    branch.set(id, fieldsOf(mapping[id]));
    id = stringOf(branch.get(id)!.parent);
  }
  const isCutOff = id !== undefined && !branch.has(id);
  return isCutOff ? Object.entries(mapping).map(([key, node]) => [key, fieldsOf(node)]) : [...branch].reverse();
}
