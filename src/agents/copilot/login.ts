// Copilot CLI has no command that shows its login, so this goes by its settings, and starts nothing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { serverSuffix } from "../billing.js";
import type { LoginStatus } from "../harness/adapter.js";
import { billedTo, loginProblem } from "../harness/adapter-helpers.js";
import type { CopilotConfig } from "./user-config.js";

export const LOGIN_CURE =
  'Run "copilot login", or set COPILOT_GITHUB_TOKEN. For a provider of your own, check its key.';

/** Each in the order in which it takes them. */
const TOKEN_VARIABLES = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
export const KEY_VARIABLES = ["API_KEY_COMMAND", "BEARER_TOKEN", "API_KEY"].map(
  (kind) => `COPILOT_PROVIDER_${kind}`,
);

const savedUser = z.object({ login: z.string() });
const providersFile = z.object({
  providers: z.array(z.object({ name: z.string(), baseUrl: z.unknown().optional() })),
  models: z.array(z.object({ id: z.string(), provider: z.string() })),
});

export function copilotLogin(
  config: CopilotConfig,
  home: string,
  baseUrl: string | undefined,
  model: string | undefined,
): LoginStatus {
  const { env } = config;
  const server = baseUrl ?? env.COPILOT_PROVIDER_BASE_URL;
  if (server) {
    if (!model)
      return loginProblem("Copilot CLI needs a model's name for a server of your own. Give --model.");
    const key = [...KEY_VARIABLES, ...(baseUrl ? ["OPENAI_API_KEY"] : [])].find((name) => env[name]);
    return billedTo(`${key ? `the key from ${key}` : "no key"}${serverSuffix(server)}`);
  }
  const account = githubAccount(config, home);
  const { providers = [], models = [] } = providersFile.safeParse(config.providers).data ?? {};
  const own = models.find(({ id, provider }) => model === `${provider}/${id}` || (!account && model === id));
  const provider = providers.find(({ name }) => name === own?.provider);
  if (provider) return billedTo(`the provider ${provider.name}${serverSuffix(provider.baseUrl)}`);
  if (account) return billedTo(`the Copilot plan of ${account}`);
  const cure = models[0]
    ? `Run "copilot login", or name a model of your providers.json, as with --model ${models[0].provider}/${models[0].id}.`
    : 'Run "copilot login", or set COPILOT_GITHUB_TOKEN.';
  return loginProblem(`Copilot CLI is not logged in. ${cure}`);
}

function githubAccount({ env, account }: CopilotConfig, home: string): string | null {
  const token = TOKEN_VARIABLES.find((name) => env[name]);
  const saved = savedUser.safeParse(account.lastLoggedInUser).data?.login;
  // The token that Codespaces sets gives way to a saved login.
  const givesWay = saved && token === "GITHUB_TOKEN" && env.CODESPACES && env[token]?.startsWith("ghu_");
  if (token && !givesWay) return `the token in ${token}`;
  if (saved) return `the GitHub account ${saved}`;
  const ghFolder =
    env.GH_CONFIG_DIR ||
    (env.APPDATA && !env.XDG_CONFIG_HOME
      ? join(env.APPDATA, "GitHub CLI")
      : join(env.XDG_CONFIG_HOME || join(home, ".config"), "gh"));
  return existsSync(join(ghFolder, "hosts.yml")) ? "the account that gh is logged in to" : null;
}
