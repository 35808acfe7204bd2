export { grantPermission, type ListedPermission, listPermissions, revokePermission } from "./grants.js";
export { type ToolsHost, toolsPlatform } from "./platform.js";
export type { NewServer } from "./new-server.js";
export { addServer, allowTools, type ListedServer, listServers, removeServer } from "./servers.js";
export { formatPermission } from "../cli/format.js";
