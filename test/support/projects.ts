import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

const PERSON = ["-c", "user.name=Writer", "-c", "user.email=writer@example.com"];

/** Makes folders and code repositories in a test's home folder. No remote is ever contacted. */
export function workspaceOf({ env }) {
  const git = (cwd, ...args) =>
    execFileSync("git", [...PERSON, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  const at = (place) => join(env.HOME, place);
  const folder = (place) => {
    mkdirSync(at(place), { recursive: true });
    return at(place);
  };
  const commit = (root, message) => git(root, "commit", "--allow-empty", "-m", message);
  const setRemote = (root, remote) => {
    if (git(root, "remote")) git(root, "remote", "remove", "origin");
    if (remote) git(root, "remote", "add", "origin", remote);
    return root;
  };
  return {
    ...{ git, at, folder, commit, setRemote },
    repository(place, remote = `https://git.example.invalid/${place}.git`) {
      git(folder(place), "init");
      commit(at(place), `Start ${place}`);
      return setRemote(at(place), remote);
    },
    /** A clone that seems to have come from `remote`. */
    clone(source, place, remote) {
      git(env.HOME, "clone", source, at(place));
      return setRemote(at(place), remote);
    },
  };
}
