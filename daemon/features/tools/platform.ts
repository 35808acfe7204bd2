export type ToolsPlatform = object;
