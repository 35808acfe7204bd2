import type { NodeHost } from "../../../node/adapters.js";
import { OFFLINE } from "../../../node/git/ages/versions.js";
import { readStored } from "../../../node/git/blobs.js";
import { allChanges } from "../../../node/git/history.js";
import { TRAILERS } from "../../../portable/git/trailers.js";
import type { TidyPlatform } from "../platform.js";
import { committedMoves, uncommittedMoves } from "./moves.js";

export function tidyPlatform({ repository: lazy }: NodeHost): TidyPlatform {
  return {
    committedMoves: async () => committedMoves(await lazy.open()),
    uncommittedMoves: async () => uncommittedMoves(await lazy.open()),

    async contentBefore({ from, blob }) {
      const repository = await lazy.open();
      const isHere = (await repository.git.attempt(["cat-file", "-e", blob], { env: OFFLINE })).exitCode === 0;
      return isHere ? readStored(repository, { id: blob, gitPath: repository.prefix + from }) : undefined;
    },

    async commitsOf(actions) {
      const options = ["--basic-regexp", ...actions.map((action) => `--grep=^${TRAILERS.action}: ${action}$`)];
      return allChanges(await lazy.open(), options, { name: actions.join("+"), paths: [""], allowsAnyOrder: true });
    },
  };
}
