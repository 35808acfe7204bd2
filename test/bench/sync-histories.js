// Runs many of the random histories of test/features/sync/histories.test.ts, on every core, and adds up what happened in them.
// With --phone, one device is a phone, as in phone-histories.test.ts.
// usage: node test/bench/sync-histories.js [COUNT] [--phone]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";

/** A fresh process now and then, since a large one starts git slowly. */
const BATCH = 25;

const given = process.argv.slice(2);
const file = `test/features/sync/${given.includes("--phone") ? "phone-" : ""}histories.test.ts`;
const count = Number(given.find((each) => each !== "--phone") ?? 1000);
if (!Number.isInteger(count) || count < 1) {
  throw new Error("usage: node test/bench/sync-histories.js [COUNT] [--phone]");
}
const folder = mkdtempSync(join(tmpdir(), "notewell-histories-"));
const log = join(folder, "passed.jsonl");
writeFileSync(log, "");

let next = 1;
async function work() {
  while (next <= count) {
    const seeds = `${next}-${Math.min(count, (next += BATCH) - 1)}`;
    const args = ["node_modules/vitest/vitest.mjs", "run", "--reporter=dot", file];
    const env = { ...process.env, HISTORIES: seeds, HISTORIES_LOG: log };
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "inherit"] });
    const [code] = await once(child, "close");
    console.log(`Seeds ${seeds}: ${code === 0 ? "passed" : "FAILED"}`);
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, work));

const passed = readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);
rmSync(folder, { recursive: true });
const sum = (field) => passed.reduce((total, history) => total + history[field], 0);
console.table({
  "histories passed": passed.length,
  "histories failed": count - passed.length,
  ...Object.fromEntries(["words", "kills", "saves", "copies"].map((field) => [field, sum(field)])),
  ...Object.fromEntries(
    [1, 2, 3].map((n) => [`settled in round ${n}`, passed.filter(({ rounds }) => rounds === n).length]),
  ),
});
process.exitCode = passed.length === count ? 0 : 1;
