// A replica is a private copy of all that decides what a program lists: the skills and a few settings, each under
// its own path. The program is started there, so that it can change nothing of the user's, and finds no hook to run.

export interface SettingsFile {
  path: string;
  values: Record<string, unknown>;
}

/** Every path is the user's own, and absolute. */
export interface ReplicaContents {
  cwd: string;
  repository: string | null;
  files: { path: string; content: Uint8Array }[];
  links: { path: string; target: string; isFolder: boolean }[];
  settings: SettingsFile[];
  variables: Record<string, string>;
  /** Claude Code's plugins, each in a folder of its own. */
  plugins: string[];
}
