import type { ToolsPlatform } from "../platform.js";

export const toolsPlatform: (host: object) => ToolsPlatform = () => ({});
