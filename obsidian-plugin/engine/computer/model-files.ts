// The embedding thread may reach Node only through this folder.
export { diskModelFiles } from "../../../daemon/node/embed/disk-model-files.js";
