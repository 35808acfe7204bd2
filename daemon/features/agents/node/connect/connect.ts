import { existsSync, readdirSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { NotewellError } from "../../../../core/errors.js";
import { type Message, sentences } from "../../../../core/i18n.js";
import type { Device } from "../../../../node/disk/device.js";
import type { VaultFolder } from "../../../../node/disk/vault-folder.js";
import { ownCommand } from "../../../../node/installation.js";
import { real, setWatched, unwatchFor, watchedFolders } from "../../../learning/node/index.js";
import type { Agent } from "../../agent-names.js";
import { connectMessages } from "../../messages.js";
import { DiskSkillCopies } from "../export/skill-copies.js";
import { LOCATION_VARIABLES, type Places, placesOf } from "./agents.js";
import { type Connection, connections, saveConnection } from "./connections.js";
import { hookCommand } from "./hook-command.js";
import { applySettings, planSettings, type SettingsEdit, undone, undoOf } from "./settings-edit.js";

/** The changes to show the user, and a way to make them. */
export interface ConnectPlan {
  agent: Agent;
  changes: { path: string; change: Message }[];
  /** Makes the changes, and returns notices for the user. */
  apply(): Message[];
}

const HOOK_SECONDS = 10;
const OUR_HOOK = /notewell(?:\.js|\.cmd)?["']? hook\b/;
const PASSED_VARIABLES = ["NOTEWELL_HOME", "NOTEWELL_SEMANTIC", "NOTEWELL_MODEL", "NOTEWELL_MODEL_CACHE"];

/** Removes our hook from an event's hooks, and then adds `own` if it is given. */
function hooksWith(current: unknown, own: object | undefined, file: string): unknown {
  if (current !== undefined && !Array.isArray(current)) {
    throw new NotewellError("conflict", connectMessages.hooksNotLists({ file }));
  }
  const groups = (current ?? []) as ({ hooks?: { command?: unknown }[] } | null)[];
  if (groups.some((group) => JSON.stringify(group) === JSON.stringify(own))) return current;
  const others = groups.flatMap((group) => {
    if (!Array.isArray(group?.hooks)) return [group];
    const hooks = group.hooks.filter((hook) => !OUR_HOOK.test(String(hook?.command)));
    if (hooks.length === group.hooks.length) return [group];
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });
  if (own) return [...others, own];
  if (groups.length === 0) return current;
  return others.length > 0 ? others : undefined;
}

/** Keeps what the user added to the server's entry, such as limits on its tools or variables. */
function mergeServer(current: unknown, server: { env?: object }): object {
  const old = (typeof current === "object" ? { ...current } : {}) as { env?: object };
  const env = { ...old.env, ...server.env };
  return { ...old, ...server, ...(Object.keys(env).length > 0 && { env }) };
}

function editsFor(
  { mcp, hooks }: Places,
  server: object | undefined,
  hook: object | undefined,
): [SettingsEdit, Message][] {
  const edits: [SettingsEdit, Message][] = [
    [
      planSettings(mcp, [{ names: mcp.names, wanted: (current) => server && mergeServer(current, server) }]),
      connectMessages.mcpServer(),
    ],
  ];
  if (hooks) {
    const settings = hooks.events.map((event) => {
      const matcher = hooks.matchers?.[event];
      const own = hook && matcher ? { matcher, ...hook } : hook;
      return { names: ["hooks", event], wanted: (current: unknown) => hooksWith(current, own, hooks.file) };
    });
    edits.push([planSettings(hooks, settings), connectMessages.hooks({ events: hooks.events })]);
  }
  return edits.filter(([{ before, after }]) => before !== after);
}

function placesAsConnected(agent: Agent, { env, mcpFile }: Connection): Places {
  const places = placesOf(agent, env);
  return { ...places, mcp: { ...places.mcp, file: mcpFile ?? places.mcp.file } };
}

export function planConnect(agent: Agent, vault: VaultFolder, device: Device): ConnectPlan {
  const places = placesOf(agent, device.env);
  const old = connections(device)[agent];
  const file = old && placesAsConnected(agent, old).mcp.file;
  if (old && file && (old.vault !== vault.root || file !== places.mcp.file || old.skills !== places.skills)) {
    const where = { title: places.title, vault: old.vault, file, agent };
    throw new NotewellError(
      "conflict",
      old.skills
        ? connectMessages.connectedElsewhere({ ...where, skills: old.skills })
        : connectMessages.serverElsewhere(where),
    );
  }
  const [command, ...args] = ownCommand(device.env);
  const variables = PASSED_VARIABLES.flatMap((name) =>
    device.env[name] ? [[name, name === "NOTEWELL_HOME" ? device.home : device.env[name]] as const] : [],
  );
  const server = {
    ...places.mcp.extra,
    command,
    args: [...args, "mcp", "--agent", agent, "--vault", vault.root],
    ...(variables.length > 0 && { env: Object.fromEntries(variables) }),
  };
  const line = hookCommand([
    ...[command, ...args, "hook", "--vault", vault.root],
    // The home is passed as a flag, because each shell has its own way to set a variable.
    ...(device.env.NOTEWELL_HOME ? ["--home", device.home] : []),
    ...(agent === "claude-code" ? ["--agent", agent] : []),
  ]);
  const edits = editsFor(places, server, { hooks: [{ type: "command", command: line, timeout: HOOK_SECONDS }] });
  const transcripts = places.transcripts && real(places.transcripts);
  const toWatch = transcripts && !watchedFolders(device, vault).includes(transcripts) ? transcripts : undefined;

  return {
    agent,
    changes: [
      ...edits.map(([{ file }, what]) => ({ path: file, change: connectMessages[old ? "update" : "add"]({ what }) })),
      ...(old || !places.skills ? [] : [{ path: places.skills, change: connectMessages.keepCopies() }]),
      ...(toWatch ? [{ path: toWatch, change: connectMessages.watch() }] : []),
    ],
    apply() {
      const wanted = [places.skills ?? [], edits.map(([edit]) => dirname(edit.file))].flat();
      const saved: Connection = old ?? {
        vault: vault.root,
        skills: places.skills,
        mcpFile: places.mcp.file,
        env: Object.fromEntries(
          Object.entries(device.env).flatMap(([name, value]) =>
            value && LOCATION_VARIABLES.test(name) ? [[name, value]] : [],
          ),
        ),
        watched: [],
        undo: {},
        madeFolders: wanted.flatMap(missingFolders),
      };
      // Only the first connection can be undone byte for byte. Otherwise `disconnect` removes just our entries.
      if (!old) for (const [edit] of edits) saved.undo[edit.file] = undoOf(edit);
      if (toWatch) saved.watched = [toWatch];
      // This is saved first, so that `disconnect` can undo a connection that failed halfway.
      saveConnection(device, agent, saved);
      for (const [edit] of edits) applySettings(edit);
      if (toWatch) setWatched(device, vault, toWatch, true, true);
      return [sentences(connectMessages.connected({ agent: places.title }), places.advice)];
    },
  };
}

export function planDisconnect(agent: Agent, device: Device): ConnectPlan {
  const old = connections(device)[agent];
  const places = old ? placesAsConnected(agent, old) : placesOf(agent, device.env);
  const edits = editsFor(places, undefined, undefined).map(
    ([edit, what]) => [undone(edit.file, edit.before, old?.undo[edit.file]) ?? edit, what] as const,
  );
  const skills = old?.skills ?? places.skills;
  const copies = skills === undefined ? undefined : new DiskSkillCopies(device, agent, skills);
  copies?.releaseTakenOver();
  const names = copies?.names() ?? [];
  return {
    agent,
    changes: [
      ...edits.map(([{ file }, what]) => ({ path: file, change: connectMessages.remove({ what }) })),
      ...(copies && names.length > 0
        ? [{ path: copies.folder, change: connectMessages.removeCopies({ count: names.length }) }]
        : []),
      ...(old?.watched ?? []).map((path) => ({ path, change: connectMessages.unwatch() })),
    ],
    apply() {
      if (!old && edits.length === 0) return [connectMessages.notConnected({ agent: places.title })];
      for (const [edit] of edits) applySettings(edit);
      // This comes before the copies are removed, so that a daemon does not export them again.
      saveConnection(device, agent, undefined);
      const notices = [connectMessages.disconnected({ agent: places.title })];
      if (copies) notices.push(...names.flatMap((name) => removeCopy(copies, name)));
      for (const folder of old?.watched ?? []) unwatchFor(device, old!.vault, folder);
      for (const folder of (old?.madeFolders ?? []).toSorted((a, b) => b.length - a.length)) {
        if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
      }
      return notices;
    },
  };
}

/** Keeps what the agent changed in the copy, and says where. */
function removeCopy(copies: DiskSkillCopies, name: string): Message[] {
  const { files } = copies.edits(name);
  const folder = files.size > 0 ? copies.setAside(name, files, new Date()) : undefined;
  copies.put(name, undefined);
  return folder ? [connectMessages.editsKept({ name, folder })] : [];
}

const missingFolders = (folder: string): string[] =>
  existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
