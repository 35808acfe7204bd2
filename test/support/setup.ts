import fc from "fast-check";

fc.configureGlobal({ seed: 20310504, numRuns: 300 });
