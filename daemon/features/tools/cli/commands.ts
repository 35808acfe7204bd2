import type { Command } from "commander";
import type { Cli } from "../../cli.js";

export const addToolCommands: (program: Command, context: () => Cli) => void = () => undefined;
