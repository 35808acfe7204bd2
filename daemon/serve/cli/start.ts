import { existsSync } from "node:fs";
import { detailOf } from "../../core/errors.js";
import { renderAll } from "../../core/i18n.js";
import { keepPluginCurrent } from "../../features/vault/node/install-plugin.js";
import { terminalLanguage, translate } from "../../node/cli/language.js";
import { colours, inert, ProgressLine } from "../../node/cli/terminal.js";
import { removeDaemonCard, writeDaemonCard } from "../../node/disk/daemon-card.js";
import { chosenFolder, lastStarted } from "../../node/disk/find-vault.js";
import { needsInit } from "../adopt.js";
import { claimVault } from "../daemon-access.js";
import { keepRunning } from "../../engine/keep-running.js";
import { VaultEngine } from "../engine.js";
import { serve } from "../http/server.js";
import { WebhookListener } from "../http/webhook-listener.js";
import { folderForVault, initVault } from "../init.js";
import { loadPrivateVariables } from "../service/private-variables.js";
import type { Context } from "./context.js";
import { formatInit, formatPlugin } from "./format.js";
import { cliMessages, startMessages } from "./messages.js";
import { narrate, narrateSync } from "./narrate.js";

const UPKEEP_MS = 2000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs the daemon in the foreground until it is told to stop. */
export async function start(context: Context, given: string | undefined): Promise<void> {
  const { device, options } = context;
  loadPrivateVariables(device.env);
  const line = new ProgressLine();
  const say = (text: string) => {
    line.clear();
    (options.json ? process.stderr : process.stdout).write(`${text}\n`);
  };
  const folder = chosenFolder(given ?? options.vault, device) ?? lastStarted(device) ?? device.sampleVault;
  const samples = folder === device.sampleVault && !existsSync(folder);
  const vault = folderForVault(folder);
  const release = await claimVault(vault);
  if (await needsInit(vault, device)) {
    say(`${formatInit(renderAll(await initVault(vault, device, { samples }), terminalLanguage()))}\n`);
  } else {
    const plugin = keepPluginCurrent(vault);
    if (plugin) formatPlugin(plugin).forEach(say);
  }
  device.setLastVault(vault.root);

  let stop = () => {};
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  for (const signal of SIGNALS) process.on(signal, stop);
  const engine = new VaultEngine(vault, device, { onSync: narrateSync(say) });
  engine.kernel.events.on("commit", (summary) =>
    say(colours.dim(translate(startMessages.committed())) + inert(summary)),
  );
  const server = await serve(engine.operations, stop);
  engine.daemon = { url: server.url, pid: process.pid };
  const card = { ...engine.daemon, token: server.token, vault: vault.root };
  const webhooks = new WebhookListener(engine);
  let running: ReturnType<typeof keepRunning> | undefined;
  // `git clean` can delete daemon.json, and without that file no one could reach or stop this daemon.
  const upkeep = setInterval(() => {
    webhooks.follow();
    try {
      writeDaemonCard(vault, card);
    } catch (error) {
      if (existsSync(vault.root)) return;
      say(colours.red(inert(translate(detailOf(error)))));
      process.exitCode = 1;
      stop();
    }
  }, UPKEEP_MS);
  try {
    writeDaemonCard(vault, card);
    context.print({ vault: vault.root, ...engine.daemon }, () =>
      translate(startMessages.watching({ vault: colours.bold(inert(vault.root)), url: server.url })),
    );
    if (folder === device.sampleVault) say(`${translate(startMessages.sampleVault())}\n  ${firstRecall()}`);
    running = keepRunning(engine);
    webhooks.follow();
    const stopNarrating = narrate(engine, running, line, say);
    await stopped;
    stopNarrating();
    clearInterval(upkeep);
    webhooks.close();
    // A second Ctrl-C may exit early, because the journal lets the next run finish an interrupted write.
    process.once("SIGINT", () => setTimeout(() => process.exit(1), 2000).unref());
    // The engine is interrupted first, so that a request that is waiting for a model gets its answer.
    await engine.interrupt();
    await server.close();
    await running.close();
    say(translate(cliMessages.stopped()));
  } finally {
    clearInterval(upkeep);
    webhooks.close();
    removeDaemonCard(vault);
    await server.close();
    await release();
  }
}

/** Under `npm start` the program is not on the PATH. */
function firstRecall(): string {
  const program = process.env.npm_lifecycle_event === "start" ? "node dist/notewell.js" : "notewell";
  return colours.bold(`${program} recall "why do small teams decide faster?"`);
}
