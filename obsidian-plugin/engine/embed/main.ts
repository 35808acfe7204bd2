// UNFINISHED: the embedding thread.
import { connectToStarter } from "../thread-port.js";

connectToStarter({});
