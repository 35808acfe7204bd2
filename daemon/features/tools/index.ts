import type { ToolsService } from "./service.js";

export type * from "./service.js";

export const toolsFeature: (deps: object) => { operations: object; service: ToolsService } = () => ({
  operations: {},
  service: {} as ToolsService,
});
