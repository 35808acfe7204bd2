import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { storageAdapters } from "../../daemon/node/adapters.js";
import { Device } from "../../daemon/node/disk/device.js";
import { VaultFolder } from "../../daemon/node/disk/vault-folder.js";
import { filesContract } from "../kernel/ports/files.contract.js";
import { historyContract } from "../kernel/ports/history.contract.js";
import { journalContract } from "../kernel/ports/journal.contract.js";
import { locksContract } from "../kernel/ports/locks.contract.js";
import { stateContract } from "../kernel/ports/state.contract.js";
import { withInterrupt } from "../support/program.js";
import { vaultWith } from "../support/vault.js";

let runner;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "notewell-scenario-"));
  runner = join(folder, "run.mjs");
  const banner = {
    js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
  };
  await build({
    entryPoints: ["test/node/run-scenario.ts"],
    outfile: runner,
    bundle: true,
    platform: "node",
    format: "esm",
    banner,
    // The adapters find the package, and with it the build's hash, from their own place.
    define: { "import.meta.url": JSON.stringify(import.meta.url) },
  });
  return () => rmSync(folder, { recursive: true });
});

async function storageWith(files = {}) {
  const { root, env, write, read, file } = await vaultWith(files);
  const reopen = async () => {
    const ports = storageAdapters(new VaultFolder(root), new Device(env));
    await ports.repository.open();
    return ports;
  };
  const ports = await reopen();
  const run = async (scenario, interrupt, extraEnv = {}) => {
    const options = { cwd: root, env: { ...env, ...extraEnv, ...withInterrupt(interrupt) } };
    const child = spawn(process.execPath, [runner, scenario], options);
    let errors = "";
    child.stderr.on("data", (chunk) => (errors += chunk));
    const [code] = await once(child, "close");
    return { code, errors };
  };
  return {
    ports,
    reopen,
    write,
    read,
    damage: (port, name) =>
      writeFileSync(
        join(ports.repository.current.stateFolder, port === "journal" ? "waiting" : "", `${name}.json`),
        "{",
      ),
    file,
    run,
    async crashAfter(step, scenario) {
      const { code, errors } = await run(scenario, { step });
      // A killed process prints nothing, so anything else is a fault in the scenario.
      if (code !== 0) expect(errors).toBe("");
      return code !== 0;
    },
  };
}

describe("files on a real folder", () => filesContract(storageWith));
describe("history in git", () => historyContract(storageWith));
describe("the journal on disk", () => journalContract(storageWith));
describe("state on disk", () => stateContract(storageWith));
describe("the system's locks", () => locksContract(storageWith));

test("without hard links, an editor that empties a note at any step and writes it later loses no word", async () => {
  for (let step = 1; ; step++) {
    const { run, reopen, file, read } = await storageWith({ "tea.md": "Green.\n" });
    const save = { file: file("tea.md"), line: "Typed.\n", how: "in place" };

    const { errors } = await run("replace", { step, save }, { NO_HARD_LINKS: "1" });
    if (!errors.includes("saved\n")) return expect(step).toBeGreaterThan(4);
    const { files } = await reopen();
    await files.recover();

    const texts = [...(await files.scan("")).keys()].filter((path) => path.startsWith("tea")).map(read);
    expect(texts.join(""), `step ${step}`).toContain("Typed.");
  }
});
