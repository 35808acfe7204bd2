export { isGitAddress } from "../node/address.js";
export { exportToFolder, offerToAgents } from "./commands.js";
export { formatContents } from "./format.js";
