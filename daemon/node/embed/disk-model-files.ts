import { readFile, writeFile } from "node:fs/promises";
import type { ModelFiles } from "../../portable/embed/model-host.js";

export const diskModelFiles: ModelFiles = { read: readFile, write: writeFile };
