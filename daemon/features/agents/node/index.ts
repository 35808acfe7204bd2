import { existsSync } from "node:fs";
import type { NodeHost } from "../../../node/adapters.js";
import type { Device } from "../../../node/disk/device.js";
import { readIfThere } from "../../../node/disk/files.js";
import { editsMadeHere } from "../../../node/git/edits-made-here.js";
import { hasNoOtherSource } from "../../../node/git/made-here.js";
import type { AgentsPlatform } from "../platform.js";
import { placesOf } from "./connect/agents.js";
import { connections, connectionsTo } from "./connect/connections.js";
import { DiskSkillCopies } from "./export/skill-copies.js";
import { isSkillSource, openImport } from "./import/import-sources.js";

export function agentsPlatform({ vault, device, repository }: NodeHost): AgentsPlatform {
  return {
    connectedAgents: () => connectionsTo(device, vault).flatMap(([agent, { skills }]) => (skills ? agent : [])),
    skillCopies: async () =>
      existsSync((await repository.open()).gitFolder)
        ? connectionsTo(device, vault).flatMap(([agent, { skills }]) =>
            skills ? new DiskSkillCopies(device, agent, skills, vault.root) : [],
          )
        : [],
    readAsOtherTools: async (text) => (await import("./export/gray-matter.js")).readWithGrayMatter(text),
    hermesRunsCommands: () => {
      const [, hermes] = connectionsTo(device, vault).find(([agent]) => agent === "hermes") ?? [];
      const settings = hermes && readIfThere(placesOf("hermes", hermes.env).mcp.file)?.toString();
      return /^[^#\n]*\binline_shell["']?\s*:(?!\s*false\b)/im.test(settings ?? "");
    },
    hasNoOtherSource: async () => hasNoOtherSource(await repository.open()),
    editsMadeHere: (folders) => editsMadeHere(repository, folders),
    isSkillSource: (path) => isSkillSource(vault, path),
    openImport: (path) => openImport(vault, device, path),
    openHighlights: async (path) => (await import("./import/highlights-file.js")).openHighlights(vault, path),
  };
}

export const agentFolders = (device: Device) => Object.values(connections(device)).flatMap(({ watched }) => watched);
