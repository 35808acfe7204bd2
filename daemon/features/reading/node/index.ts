import type { NodeHost } from "../../../node/adapters.js";
import { readVersions } from "../../../node/git/ages/versions.js";
import type { ReadingPlatform } from "../platform.js";
import { changesSince } from "./recent-changes.js";

export function readingPlatform({ repository }: NodeHost): ReadingPlatform {
  return {
    changesSince: async (date, isWanted) => changesSince(await repository.tryOpen(), date, isWanted),

    async linesOf(versions) {
      const texts = [];
      if (versions.length > 0) for await (const lines of readVersions(repository.current, versions)) texts.push(lines);
      return texts;
    },
  };
}
