import type { Command } from "commander";
import type { Cli } from "../../cli.js";

export const addGuardianCommands: (program: Command, context: () => Cli) => void = () => undefined;
