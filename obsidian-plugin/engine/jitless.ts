import * as z from "zod";

// zod would compile its checks with `Function()`, and a plugin should make no code from text. A thread imports this
// first, because each schema reads the setting when it is made.
z.config({ jitless: true });
