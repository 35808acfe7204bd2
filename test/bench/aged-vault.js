// Compares the CPU time of everyday commands in a young vault and in one with ten times the commits, memories, skills
// and conversations, with no daemon and with one. It counts the daemon and every child process, and needs Linux's /proc.
// usage: node test/bench/aged-vault.js [ROUNDS]
// It exits 1 if a command grows faster than the vault.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fillVault, words, YOUNG } from "./aged-vault-content.js";
import { PROGRAM, quantile, RunningVault } from "./running-vault.js";

const rounds = Number(process.argv[2] ?? 5);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("usage: node test/bench/aged-vault.js [ROUNDS]");
const AGE = 10;
const TICK_MS = 10;

/** The CPU time of the commands that have ended, and of the daemon with its children. */
function cpuMs({ daemon }) {
  const ticks = (pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15).map(Number);
  return TICK_MS * [...ticks("self").slice(2), ...(daemon ? ticks(daemon.pid) : [])].reduce((a, b) => a + b);
}

function started(vault, command) {
  const options = { cwd: vault.root, env: vault.env, stdio: ["pipe", "pipe", "inherit"] };
  return spawn(process.execPath, [PROGRAM, command], options);
}

async function hook(vault, event) {
  const child = started(vault, "hook");
  child.stdin.end(JSON.stringify(event));
  child.stdout.resume();
  await once(child, "close");
}

/** Starts an MCP server for one call, as a new conversation would. */
async function tool(vault, name, input) {
  const child = started(vault, "mcp");
  const closed = once(child, "close");
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "bench", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  let reply;
  for await (const line of createInterface(child.stdout)) {
    reply = JSON.parse(line);
    if (reply.id === 2) break;
    send({ method: "notifications/initialized" });
    send({ id: 2, method: "tools/call", params: { name, arguments: input } });
  }
  child.stdin.end();
  await closed;
  if (!reply?.result || reply.result.isError) throw new Error(`${name} answered ${JSON.stringify(reply)}`);
}

const remembered = [];
const COMMANDS = {
  status: (vault) => vault.notewell("status"),
  log: (vault) => vault.notewell("log"),
  remember: async (vault) => remembered.push((await vault.notewell("remember", `The ${words(8)}.`)).change),
  forget: (vault) => vault.notewell("forget", remembered.pop()),
  capture: (vault) => vault.notewell("capture", `The ${words(12)}.`),
  "skill list": (vault) => vault.notewell("skill", "list"),
  "hook: session start": (vault) => hook(vault, { hook_event_name: "SessionStart" }),
  "hook: prompt": (vault) => hook(vault, { hook_event_name: "UserPromptSubmit", prompt: words(10) }),
  "MCP remember": (vault) => tool(vault, "remember", { text: `The ${words(8)}.` }),
  "MCP recall": (vault) => tool(vault, "recall", { query: words(3) }),
  "MCP list_skills": (vault) => tool(vault, "list_skills", {}),
  "sync, nothing to do": (vault) => vault.notewell("sync"),
  "learn, nothing new": (vault) => vault.notewell("learn"),
  curate: (vault) => vault.notewell("curate"),
};

/** Medians. Each command first runs once unmeasured, since it has run before in a vault that is in use. */
async function measure(vault) {
  const medians = {};
  for (const [name, run] of Object.entries(COMMANDS)) {
    const times = [];
    for (let round = 0; round <= rounds; round++) {
      const before = cpuMs(vault);
      await run(vault);
      times.push(cpuMs(vault) - before);
    }
    medians[name] = quantile(times.slice(1), 0.5);
  }
  return medians;
}

async function measureAt(age) {
  const vault = new RunningVault({ NOTEWELL_SEMANTIC: "off" });
  // The user's own git settings, such as signing, would be timed too.
  vault.env.HOME = vault.env.XDG_CONFIG_HOME = vault.base;
  try {
    await fillVault(vault, age);
    const alone = await measure(vault);
    await vault.start();
    return { "no daemon": alone, "a daemon": await measure(vault) };
  } finally {
    await vault.remove();
  }
}

const [young, aged] = [await measureAt(1), await measureAt(AGE)];
const sizes = Object.entries(YOUNG).map(([what, count]) => `${count} ${what}`);
console.log(`The young vault has ${sizes.join(", ")}, and the aged one ${AGE} times as many.`);
for (const mode of Object.keys(young)) {
  const rows = Object.keys(COMMANDS).map((name) => {
    const [before, after] = [young[mode][name], aged[mode][name]];
    return [name, { young: before, aged: after, ratio: Number((after / before).toFixed(1)) }];
  });
  console.log(`CPU time in ms, with ${mode}:`);
  console.table(Object.fromEntries(rows));
  if (rows.some(([, { ratio }]) => ratio > AGE)) process.exitCode = 1;
}
