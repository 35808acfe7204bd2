/**
 * One field in the Protocol Buffers format, as pieces, so that a model's weights are copied only once. The usual
 * library makes its encoders with `Function()`, which a plugin may not call.
 */
export type Field = Uint8Array[];

const WIRE = { varint: 0, sized: 2, fourBytes: 5 };

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.of(...bytes, Number(rest));
}

const tag = (number: number, wire: number) => varint(number * 8 + wire);
const sizeOf = (pieces: Uint8Array[]) => pieces.reduce((sum, piece) => sum + piece.length, 0);

export const integer = (number: number, value: number): Field => [tag(number, WIRE.varint), varint(value)];

export const float = (number: number, value: number): Field => [
  tag(number, WIRE.fourBytes),
  new Uint8Array(Float32Array.of(value).buffer),
];

export function nested(number: number, fields: Field[]): Field {
  const pieces = fields.flat();
  return [tag(number, WIRE.sized), varint(sizeOf(pieces)), ...pieces];
}

export const text = (number: number, value: string): Field => nested(number, [[new TextEncoder().encode(value)]]);

export function joined(fields: Field[]): Uint8Array {
  const pieces = fields.flat();
  const bytes = new Uint8Array(sizeOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}
