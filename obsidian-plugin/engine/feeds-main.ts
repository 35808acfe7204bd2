import { JOBS } from "../../daemon/features/feeds/parse/jobs.js";
import { connectToStarter } from "./thread-port.js";

connectToStarter(JOBS);
