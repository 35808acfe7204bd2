import { createNanoEvents } from "nanoevents";
import type { Settings } from "../core/vault/settings.js";
import type { Feature } from "./feature.js";
import type { DeviceSettings } from "./ports/device-settings.js";
import type { Files } from "./ports/files.js";
import type { HistoryWriter } from "./ports/history.js";
import type { Http } from "./ports/http.js";
import type { Journal } from "./ports/journal.js";
import type { Locks } from "./ports/locks.js";
import type { Models } from "./ports/models.js";
import type { NoteIndex } from "./ports/note-index.js";
import type { Projects } from "./ports/projects.js";
import type { VaultSettings } from "./ports/settings.js";
import type { State } from "./ports/state.js";
import { Scheduler } from "./scheduling/scheduler.js";
import { Timetable } from "./scheduling/timetable.js";
import { ToolRegistry } from "./tools.js";
import { VaultView } from "./vault-view.js";
import { Warnings } from "./warnings.js";
import { UnsavedNotes } from "./writes/unsaved-notes.js";
import { WriteQueue } from "./writes/write-queue.js";

/** What a host must supply. `daemon/node` implements these for the daemon. */
export interface Adapters {
  /** The first call creates the id, so a command that only reads never has to write to the device's home. */
  deviceId: () => string;
  now: () => Date;
  files: Files;
  history: HistoryWriter;
  journal: Journal;
  locks: Locks;
  state: State;
  settings: VaultSettings;
  index: NoteIndex;
  models: Models;
  projects: Projects;
  http: Http;
  deviceState: State;
  deviceSettings: DeviceSettings;
  /** The last valid settings as the indexer read them. It touches no file, so timers may call it freely. */
  indexedSettings: () => Settings;
  /** False for a single command, which exits before any background work could run. */
  isDaemon: () => boolean;
}

/** Builds the services that features share. Only `features/index.ts` sees all of them; a feature names those it needs. */
export function createKernel(adapters: Adapters) {
  const { now, files, history, state, settings, index } = adapters;
  const events = createNanoEvents<{ commit: (summary: string) => void }>();
  const stopper = new AbortController();
  const unsaved = new UnsavedNotes(now);
  const warnings = new Warnings(state, now);
  const writes = new WriteQueue({
    ...adapters,
    unsaved,
    resolver: () => index.resolver(),
    onCommit: async (summary, paths) => {
      events.emit("commit", summary);
      await index.reindex(paths);
    },
  });
  const tools = new ToolRegistry();
  const scheduler = new Scheduler({ history, warnings, stopping: stopper.signal });

  return {
    events,
    unsaved,
    warnings,
    writes,
    tools,
    scheduler,
    timetable: new Timetable({ state, warnings, now }),
    openView: () => new VaultView(files, settings, history),
    /** Aborted when the engine closes. Work that was not finished stays queued. */
    stopping: stopper.signal,
    stop: () => stopper.abort(),
    register: (feature: Feature) => {
      writes.pending.register(feature.changes ?? []);
      if (feature.writeObserver) writes.observe(feature.writeObserver);
      tools.register(feature.tools ?? []);
      scheduler.register(feature.jobs ?? []);
    },
  };
}

export type Kernel = ReturnType<typeof createKernel>;
