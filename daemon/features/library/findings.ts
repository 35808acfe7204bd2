import { sentences } from "../../core/i18n.js";
import { DAY_MS } from "../../core/notes/dates.js";
import type { Finding } from "../../kernel/finding.js";
import type { Job } from "../../kernel/scheduling/scheduler.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { type Check, latestVersions, trackedSkills } from "./check.js";
import type { LibraryDeps } from "./deps.js";
import { KnownSources } from "./known-sources.js";
import { libraryMessages } from "./messages.js";
import { versionOf } from "./origin.js";
import { waitingClash } from "./plan-update.js";
import { previewOf, takeVersion } from "./update.js";

const PREVIEW_LINES = 30;
const LOOK_EVERY_MS = 3_600_000;

/** Only the sources that the user added on this device may be read with nobody asking. */
async function addedHere(known: KnownSources, view: VaultView): Promise<Check[]> {
  return (await trackedSkills(view)).flatMap((tracked) => {
    const source = known.find(tracked.origin);
    return source ? { ...tracked, source } : [];
  });
}

/** Changes nothing and needs no network: a folder is read now, and a repository is taken as it was last seen. */
export async function updateFindings(deps: LibraryDeps): Promise<Finding[]> {
  const [view, known] = [deps.openView(), new KnownSources(deps)];
  const checks = await addedHere(known, view);
  const folders = checks.filter(({ source }) => source.kind === "folder");
  const read = await latestVersions(deps, view, folders);
  const findings: Finding[] = [];
  for (const check of checks) {
    const { skill, origin } = check;
    const [{ name }, { newer, taken }, result] = [skill, known.sightingOf(origin), read.get(check)];
    // If another device has updated the skill since the sighting, what was seen may now be the older version.
    const version = result?.ok ? result.value : newer?.after === origin.hash ? newer.version : undefined;
    if (!version || version.hash === origin.hash || taken.includes(version.hash)) continue;
    if (await waitingClash({ overlay: view.overlay(), layout: view.layout }, name)) continue;
    const preview = await previewOf(view, check, version).catch(() => undefined);
    if (!preview?.changesSkill) continue;
    const { diff, clashes, concerns } = preview;
    findings.push({
      kind: "skill-update",
      key: `${name} ${version.hash}`,
      paths: [skill.path],
      title: libraryMessages.hasUpdate({ name }),
      why: sentences(
        libraryMessages.available({ name, source: origin.source, version: versionOf(version) }),
        clashes.length > 0 && libraryMessages.willClash({ files: clashes }),
        concerns.length > 0 && libraryMessages.hasConcerns({ count: concerns.length }),
      ),
      fix: libraryMessages.takeUpdate(),
      preview: diff.split("\n", PREVIEW_LINES).join("\n"),
      worth: 0.6,
      apply: () => takeVersion(deps, name, version),
    });
  }
  return findings;
}

/** Looks at each repository about daily, so that `tidy` knows of updates. A failure waits for the next day. */
export function dailyCheck(deps: LibraryDeps): Job {
  let lookedAt = -Infinity;
  async function run(): Promise<void> {
    const [known, now] = [new KnownSources(deps), deps.now().getTime()];
    if (Math.abs(now - lookedAt) < LOOK_EVERY_MS) return;
    lookedAt = now;
    const view = deps.openView();
    const due = (await addedHere(known, view)).filter(
      ({ source, origin }) => source.kind === "git" && Math.abs(now - known.sightingOf(origin).checkedAt) >= DAY_MS,
    );
    for (const { origin } of due) known.markChecked(origin);
    for (const [{ origin }, result] of await latestVersions(deps, view, due)) {
      if (result.ok) known.saw(origin, result.value);
    }
  }
  return { phase: "send", tasks: () => Promise.resolve([{ subject: "skills' sources", run }]) };
}
