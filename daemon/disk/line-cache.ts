import { createHash } from "node:crypto";
import { open, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { uniqueName } from "./files.js";
import { Pace } from "./pace.js";

const LINE_BYTES = 256 * 1024;
const CHECKSUM_LENGTH = 40;
const ABANDONED_MS = 3_600_000;

/** A cache as lines of JSON, so that neither writing nor reading holds the thread, closed by a checksum. */
export async function writeLineCache(file: string, version: string, records: Iterable<unknown>): Promise<void> {
  await removeAbandoned(dirname(file));
  const temporary = `${file}.${uniqueName()}.tmp`;
  const handle = await open(temporary, "wx");
  try {
    const checksum = createHash("sha1").update(version);
    let batch: string[] = [];
    let length = 0;
    const flush = async () => {
      const line = Buffer.from(`[${batch.join(",")}]\n`);
      checksum.update(line);
      [batch, length] = [[], 0];
      await handle.writeFile(line);
    };
    for (const record of records) {
      batch.push(JSON.stringify(record));
      if ((length += batch.at(-1)!.length) > LINE_BYTES) await flush();
    }
    await flush();
    await handle.writeFile(checksum.digest("hex"));
    await handle.close();
    await rename(temporary, file);
  } finally {
    await handle.close();
    await rm(temporary, { force: true });
  }
}

/** Visits nothing if the file is missing, damaged or of another version. */
export async function readLineCache(file: string, version: string, visit: (record: unknown) => void): Promise<void> {
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  const body = bytes.subarray(0, -CHECKSUM_LENGTH);
  if (createHash("sha1").update(version).update(body).digest("hex") !== bytes.subarray(-CHECKSUM_LENGTH).toString()) {
    return;
  }
  const pace = new Pace();
  for (let from = 0, to; (to = body.indexOf(0x0a, from)) !== -1; from = to + 1) {
    for (const record of JSON.parse(body.toString("utf8", from, to)) as unknown[]) visit(record);
    if (pace.isDue) await pace.pause();
  }
}

async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(".tmp"))) {
    const left = await stat(join(folder, name)).catch(() => undefined);
    if (left && Date.now() - left.mtimeMs > ABANDONED_MS) await rm(join(folder, name), { force: true });
  }
}
