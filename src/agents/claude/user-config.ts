// What a trial inherits from the user's own Claude Code: the login and the choice of model.

import { join, resolve } from "node:path";
import type { Environment } from "../../io/environment.js";
import { omitMatching, pick } from "../../util/objects.js";
import type { UserEnvironment } from "../harness/adapter.js";

const INHERITED_SETTINGS = [
  ...[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
  ],
  ...["model", "modelOverrides", "modelSettings", "availableModels", "enforceAvailableModels"],
  ...["effortLevel", "maxEffortLevel", "alwaysThinkingEnabled", "language"],
  ...["skillListingBudgetFraction", "skillListingMaxDescChars", "disableBundledSkills"],
];
const ACCOUNT_FIELDS = [
  "oauthAccount",
  "primaryApiKey",
  "customApiKeyResponses",
  "userID",
  "hasCompletedOnboarding",
];

/** All CLAUDE variables but those named here. They could tie a trial to the session that started triggerfit, add plugins, or silently remove skills. */
const DROPPED_VARIABLES =
  /^CLAUDE(?!_CODE_(?:OAUTH_(?:TOKEN|SCOPES|REFRESH_TOKEN)$|USE_|SKIP_\w+_AUTH|CLIENT_|CERT_|PROXY_|GIT_BASH_PATH|API_KEY_HELPER|EFFORT_|EXTRA_BODY|MAX_OUTPUT|SUBAGENT_MODEL|DISABLE_(?:EXPERIMENTAL|1M|THINKING|ADAPTIVE|BUNDLED)))/;

export interface ClaudeConfig {
  env: Environment;
  settings: Record<string, unknown>;
  account: Record<string, unknown>;
  /** The user's own, `~/.claude`. */
  folder: string;
  /** Over the budget, the skills that were used keep their descriptions first. A trial goes without. */
  usage: Record<string, unknown>;
  /** Empty for the default, whose entry in the macOS keychain has another name than that of the same path. */
  loginFolder: string;
  loginLocks: string[];
}

export function readClaudeConfig({ env, home, settings: read }: UserEnvironment): ClaudeConfig {
  const folder = env.CLAUDE_CONFIG_DIR || null;
  const settings = read(join(folder ?? join(home, ".claude"), "settings.json"));
  const added = Object.entries(settings.env ?? {}).map(([name, value]) => [name, String(value)]);
  const loginFolder = env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? folder ?? "";
  const locked = resolve(loginFolder || join(home, ".claude"));
  const account = read(join(folder ?? home, ".claude.json"));
  return {
    env: omitMatching({ ...env, ...Object.fromEntries(added) }, DROPPED_VARIABLES),
    settings: pick(settings, INHERITED_SETTINGS),
    account: pick(account, ACCOUNT_FIELDS),
    folder: resolve(folder ?? join(home, ".claude")),
    usage: pick(account, ["skillUsage"]),
    loginFolder,
    loginLocks: [join(locked, ".oauth_refresh.lock"), `${locked}.lock`],
  };
}
