// Carries structured-clone data over a socket: the length of some JSON, the JSON, and then the bytes that it refers to.

const ERRORS = { Error, RangeError, SyntaxError, TypeError };

export function encode(message) {
  const parts = [];
  let size = 0;
  const bytes = (kind, buffer, start, length) => {
    parts.push(new Uint8Array(buffer, start, length));
    return [kind, size, (size += length)];
  };
  function tagged(value) {
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (typeof value === "number" && !Number.isFinite(value)) return ["number", String(value)];
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return ["Array", Array.from(value, tagged)];
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (ArrayBuffer.isView(value)) return bytes(kind, value.buffer, value.byteOffset, value.byteLength);
    if (kind === "ArrayBuffer") return bytes(kind, value, 0, value.byteLength);
    if (kind === "Map" || kind === "Set") return [kind, Array.from(value, tagged)];
    if (kind === "Date") return [kind, value.getTime()];
    if (kind === "RegExp") return [kind, value.source, value.flags];
    if (value instanceof Error) return ["Error", value.name, value.message];
    if (kind !== "Object") throw new Error(`The stand-in cannot carry a ${kind}.`);
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, tagged(each)]));
  }
  const json = new TextEncoder().encode(JSON.stringify(tagged(message)));
  const frame = new Uint8Array(4 + json.length + size);
  new DataView(frame.buffer).setUint32(0, json.length);
  let at = 4;
  for (const part of [json, ...parts]) {
    frame.set(part, at);
    at += part.length;
  }
  return frame;
}

export function decode(frame) {
  const end = 4 + new DataView(frame.buffer, frame.byteOffset).getUint32(0);
  function restored(value) {
    if (value === null || typeof value !== "object") return value;
    if (!Array.isArray(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, restored(each)]));
    }
    const [kind, first, second] = value;
    if (kind === "undefined") return undefined;
    if (kind === "bigint") return BigInt(first);
    if (kind === "number") return Number(first);
    if (kind === "Array") return first.map(restored);
    if (kind === "Map" || kind === "Set") return new globalThis[kind](first.map(restored));
    if (kind === "Date") return new Date(first ?? NaN);
    if (kind === "RegExp") return new RegExp(first, second);
    if (kind === "Error") return new (ERRORS[first] ?? Error)(second);
    const { buffer } = new Uint8Array(frame.subarray(end + first, end + second));
    return kind === "ArrayBuffer" ? buffer : new globalThis[kind](buffer);
  }
  return restored(JSON.parse(new TextDecoder().decode(frame.subarray(4, end))));
}
