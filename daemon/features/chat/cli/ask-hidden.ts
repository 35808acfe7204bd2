import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";

/** Reads a line from the terminal without showing it. It gives nothing if there is no terminal. */
export async function askHidden(label: string): Promise<string> {
  if (!process.stdin.isTTY) return "";
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(`${label}: `);
  const answer = await lines.question("").catch(() => "");
  lines.close();
  process.stderr.write("\n");
  return answer.trim();
}
