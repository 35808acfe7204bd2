export interface SetupOptions {
  server?: string;
  url?: string;
  tokenFrom?: string;
  label?: Record<string, string>;
  webhookPort?: number;
  permission: boolean;
  yes?: boolean;
}
