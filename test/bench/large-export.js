// Usage, after a build: node test/bench/large-export.js [megabytes]
// Learns from a made-up ChatGPT export with no daemon, and prints the time and the peak memory.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const megabytes = Number(process.argv[2] ?? 500);
const folder = mkdtempSync(join(tmpdir(), "notewell-bench-"));
const [vault, file] = [join(folder, "vault"), join(folder, "conversations.json")];
const WORDS =
  "the build cache deploys `pnpm` on Tuesdays, and 乌龙茶 需要 九十五度 的水。 tests pass when tags are signed.".split(
    " ",
  );
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.log(`peak ${process.resourceUsage().maxRSS>>10} MB`))';

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const prose = (words) =>
  Array.from({ length: words }, (_, at) => WORDS[below(WORDS.length)] + (at % 60 === 59 ? "\n\n" : " ")).join("");

function conversation(number) {
  const nodes = Array.from({ length: 2 + below(30) }, (_, at) => {
    const [role, words] = at % 2 === 0 ? ["user", 30] : ["assistant", 350];
    const message = {
      author: { role },
      create_time: 1.7e9 + number * 2000 + at,
      content: { content_type: "text", parts: [prose(words)] },
    };
    return [`${number}-${at}`, { parent: at > 0 ? `${number}-${at - 1}` : null, message }];
  });
  return JSON.stringify({ id: `c${number}`, title: `Chat ${number}`, mapping: Object.fromEntries(nodes) });
}

try {
  for (let [number, bytes] = [0, 0]; bytes < megabytes * 2 ** 20; number++) {
    const text = (number === 0 ? "[" : ",") + conversation(number);
    appendFileSync(file, text);
    bytes += Buffer.byteLength(text);
  }
  appendFileSync(file, "]");
  const options = {
    env: { ...process.env, NOTEWELL_HOME: join(folder, "home") },
    stdio: ["ignore", "inherit", "ignore"],
  };
  execFileSync(process.execPath, ["dist/notewell.js", "init", vault], { ...options, stdio: "ignore" });
  console.time("time");
  execFileSync(
    process.execPath,
    ["--import", REPORT_PEAK, "dist/notewell.js", "learn", "--vault", vault, file],
    options,
  );
  console.timeEnd("time");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
