/** Where a branch syncs to. */
export interface Upstream {
  remote: string;
  /** The branch there, as `refs/heads/…`. */
  branch: string;
  /** Where pushes go, with no user name or token in it. Git pushes to all of a remote's addresses, so all are named. */
  address: string;
  /** Pushes go somewhere other than where fetches come from. */
  pushesElsewhere: boolean;
  /** Git's own record of the remote's branch. */
  tracking: string;
  isSet: boolean;
}

export const DEFAULT_REMOTE = "origin";

export const shortBranch = (branch: string) => branch.replace(/^refs\/heads\//, "");

export const withoutLogin = (text: string) => text.replace(/(?<=:\/\/)[^/\s]*@/g, "");

/** The branch's upstream, else the branch of the same name on `origin`. `setting` reads git's settings. */
export async function chooseUpstream(
  local: string,
  setting: (key: string) => string | undefined | Promise<string | undefined>,
): Promise<Omit<Upstream, "address" | "pushesElsewhere"> | undefined> {
  const named = await setting(`branch.${shortBranch(local)}.remote`);
  const merge = await setting(`branch.${shortBranch(local)}.merge`);
  const isSet = named !== undefined && merge !== undefined && (await setting(`remote.${named}.url`)) !== undefined;
  const [remote, branch] = isSet ? [named, `refs/heads/${shortBranch(merge)}`] : [DEFAULT_REMOTE, local];
  if (((await setting(`remote.${remote}.url`)) ?? (await setting(`remote.${remote}.pushurl`))) === undefined) {
    return undefined;
  }
  return { remote, branch, tracking: `refs/remotes/${remote}/${shortBranch(branch)}`, isSet };
}
