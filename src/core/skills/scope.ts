/** Whose an installed skill is. A `synced` one comes from the user's claude.ai account. */
export const SCOPES = ["personal", "project", "plugin", "synced"] as const;
export type Scope = (typeof SCOPES)[number];
