import type { DisplayText } from "../../daemon/core/i18n.js";
import type { Api, ModelSettings } from "../../daemon/kernel/model/connection.js";

export interface ModelChoice {
  /** A name from `modelPresets`. */
  preset?: string;
  api?: Api;
  baseUrl?: string;
  key?: string;
  /** Sets both the cheap and the strong model. */
  model?: string;
  dailyCap?: number;
}

export interface ConnectedModel extends ModelSettings {
  /** `plugin`: in Obsidian's secret storage, where a daemon cannot read it. `device`: in Notewell's own home. */
  keptBy: "plugin" | "device";
}

export interface ModelSetup {
  modelPresets(): { name: string; label: string; baseUrl: string; needsKey: boolean }[];
  connectedModel(): Promise<ConnectedModel | undefined>;
  /** With only `model` or `dailyCap`, it keeps the server and the key. It returns notices. */
  connectModel(choice: ModelChoice): Promise<DisplayText[]>;
  /** Makes one small call, and throws an error that names the cause if it fails. */
  testModel(): Promise<void>;
  disconnectModel(): Promise<void>;
}

export interface ConversationFolder {
  folder: string;
  /** The agent that usually keeps its conversations here. */
  agent?: string;
  isWatched: boolean;
}

/** The settings that belong to this device. They work whether the plugin or a daemon has the vault. */
export interface DeviceApi extends ModelSetup {
  /** The watched folders, and those of known agents that exist. A phone has none. */
  conversationFolders(): Promise<ConversationFolder[]>;
  watchConversations(folder: string, isWatched: boolean): Promise<void>;
  /** The token is only ever sent to this address's server. */
  setSyncToken(address: string, token: string | undefined): Promise<void>;
  hasSyncToken(address: string): Promise<boolean>;
  /** Copies the model's key and the sync token to Notewell's home on a computer, where a daemon can read them. */
  shareKeysWithDaemon(): Promise<void>;
}

export const DEVICE_CALLS = Object.keys({
  modelPresets: true,
  connectedModel: true,
  connectModel: true,
  testModel: true,
  disconnectModel: true,
  conversationFolders: true,
  watchConversations: true,
  setSyncToken: true,
  hasSyncToken: true,
  shareKeysWithDaemon: true,
} satisfies Record<keyof DeviceApi, true>) as (keyof DeviceApi)[];
