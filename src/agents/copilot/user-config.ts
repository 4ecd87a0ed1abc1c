// What a trial inherits from the user's own Copilot CLI: the login, the provider and the choice of model.
import { join } from "node:path";
import type { Environment } from "../../io/environment.js";
import { omitMatching, pick } from "../../util/objects.js";
import type { UserEnvironment } from "../harness/adapter.js";

const INHERITED_SETTINGS = [
  ...["model", "effortLevel", "contextTier", "autoTier", "dynamicRetrieval"],
  ...["proxyUrl", "proxyKerberosServicePrincipal"],
];
/** The tokens are here only where the system has no keychain. */
const ACCOUNT_FIELDS = ["loggedInUsers", "lastLoggedInUser", "authTokens", "copilotTokens"];

/** All its variables but those named here. They could allow every tool, add skills, or send a trial's text elsewhere. */
const DROPPED_VARIABLES =
  /^(?:COPILOT_(?!PROVIDER_|PROXY_|(?:MODEL|AUTO_TIER|GITHUB_TOKEN|GH_HOST|OFFLINE|DISABLE_KEYTAR)$)|GITHUB_COPILOT_|OTEL_|USE_TGREP)/;

export interface CopilotConfig {
  folder: string;
  env: Environment;
  settings: Record<string, unknown>;
  account: Record<string, unknown>;
  /** The user's providers.json. */
  providers: Record<string, unknown>;
  model: string | undefined;
}

export function readCopilotConfig({ env, home, settings: read }: UserEnvironment): CopilotConfig {
  const folder = env.COPILOT_HOME || join(home, ".copilot");
  const settings = pick(read(join(folder, "settings.json")), INHERITED_SETTINGS);
  const saved = typeof settings.model === "string" ? settings.model : undefined;
  return {
    folder,
    env: omitMatching(env, DROPPED_VARIABLES),
    settings,
    account: pick(read(join(folder, "config.json")), ACCOUNT_FIELDS),
    providers: read(env.COPILOT_PROVIDERS_CONFIG || join(folder, "providers.json")),
    // The saved model is one of GitHub's, which it does not ask another server for.
    model:
      env.COPILOT_MODEL ||
      (env.COPILOT_PROVIDER_BASE_URL ? env.COPILOT_PROVIDER_MODEL_ID : saved) ||
      undefined,
  };
}
