import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { renderAll } from "../../../daemon/core/i18n.js";
import { connectTools } from "../../support/tools.js";
import { vaultWith } from "../../support/vault.js";

export const TOKEN = "small-token-for-tests";
export const SKILL_PATH = "Notewell/Skills/triage/SKILL.md";
export const SKILL = "---\nname: triage\ndescription: Label issues.\n---\nLabel each new issue.\n";
export const NOTE = "Notewell/Output/run.md";

/** Starts the server as a grandchild, as npx does. */
const LAUNCHER =
  "require('child_process').spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit' }).on('exit', process.exit)";

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A vault with a skill, a run's note, and small-server.js connected as `small`. */
export async function vaultWithServer() {
  const vault = await vaultWith({ [SKILL_PATH]: SKILL, [NOTE]: "The run's answer." }, { env: { OTHER_KEY: "other" } });
  const folder = join(vault.base, "small");
  mkdirSync(folder);
  const lines = (name) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8").trim().split("\n") : [];
  const command = [process.execPath, "-e", LAUNCHER, resolve("test/features/tools/small-server.js"), folder];
  await connectTools(vault, "small", { command, secrets: { SMALL_TOKEN: TOKEN }, read: ["look"], write: ["label"] });
  const { service } = vault.engine.features.outside;
  return {
    ...vault,
    service,
    command,
    setMode: (mode) => writeFileSync(join(folder, "mode"), mode),
    calls: () => lines("calls").map((line) => JSON.parse(line)),
    running: () => lines("pids").map(Number).filter(isAlive),
    approve: ({ id, digest }) => vault["tool/approve"]({ id, digest }),
    submit: async (requests, origin = {}) =>
      renderAll(await service.submit(requests, { skill: "triage", note: NOTE, ...origin }), "en"),
  };
}

export const label = (input, more = {}) => ({ tool: "label", arguments: input, ...more });
