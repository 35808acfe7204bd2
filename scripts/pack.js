import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const LEVEL = Number(process.env.NOTEWELL_PACK_LEVEL ?? 19);
const DIGITS = Buffer.from(Array.from({ length: 86 }, (_, at) => 0x28 + at).filter((code) => code !== 0x5c));

/** `obsidian-plugin/threads/base85.ts` reads this. */
export function toBase85(bytes) {
  const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)]);
  const text = Buffer.alloc((padded.length / 4) * 5);
  for (let word = 0; word < padded.length / 4; word++) {
    let value = padded.readUInt32BE(word * 4);
    for (let digit = 4; digit >= 0; digit--, value = Math.floor(value / 85)) {
      text[word * 5 + digit] = DIGITS[value % 85];
    }
  }
  return `${bytes.length} ${text.toString("latin1")}`;
}

/** Starting the compressor a second time makes it return the wrong bytes. */
let started;

/** Compresses bytes into text. That takes seconds, so the result is cached. */
export async function pack(root, bytes) {
  const folder = join(root, "node_modules", ".cache", "notewell");
  const cached = join(folder, `${createHash("sha256").update(bytes).digest("hex")}-${LEVEL}.zst`);
  if (!existsSync(cached)) {
    const require = createRequire(join(root, "package.json"));
    const zstd = require("@bokuweb/zstd-wasm");
    await (started ??= zstd.init());
    const packed = zstd.compress(bytes, LEVEL);
    if (!bytes.equals(require("fzstd").decompress(packed))) throw new Error("A part of main.js does not unpack.");
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${cached}.${process.pid}`, packed);
    renameSync(`${cached}.${process.pid}`, cached);
  }
  return toBase85(readFileSync(cached));
}
