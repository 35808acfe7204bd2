/** Agents change their formats without notice, so every field is taken as it comes and none is trusted to be there. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The value at a path such as `pull_request.number`. */
export const fieldAt = (value: unknown, path: string): unknown =>
  path.split(".").reduce((at, name) => new Map(Object.entries(Array.isArray(at) ? at : fieldsOf(at))).get(name), value);

export function stringOf(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : typeof value === "string" && value !== "" ? value : undefined;
}

export function parsedOr<T>(json: string, otherwise: T): T | Fields | unknown[] {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && value !== null ? (value as Fields | unknown[]) : otherwise;
  } catch {
    return otherwise;
  }
}

const [EARLIEST, LATEST] = [Date.UTC(2000, 0), Date.UTC(2200, 0)];

/** From ISO text, or seconds or milliseconds since 1970. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === "string" ? Date.parse(value) : Number(value) * (Number(value) < 1e11 ? 1000 : 1);
  return time >= EARLIEST && time < LATEST ? Math.round(time) : undefined;
}

/** The words of a message's content, which may be a string, a list of strings or a list of text blocks. */
export function textsIn(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return listOf(content).flatMap((part) => {
    if (typeof part === "string") return part;
    const { type, content_type: kind, text } = fieldsOf(part);
    const isText = /^(?:(?:input_|output_)?text|audio_transcription|voice_note)$/.test(
      stringOf(type ?? kind) ?? "text",
    );
    return isText ? (stringOf(text) ?? []) : [];
  });
}
