import { z } from "zod";
import { tryParseJson } from "../../util/objects.js";
import { serverSuffix } from "../billing.js";
import type { LoginStatus } from "../harness/adapter.js";
import { billedTo, loginProblem } from "../harness/adapter-helpers.js";
import type { ClaudeConfig } from "./user-config.js";

export const LOGIN_CURE = 'Run "claude auth login", or check ANTHROPIC_API_KEY.';

const status = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().nullish(),
  apiProvider: z.string().nullish(),
  apiKeySource: z.string().nullish(),
  subscriptionType: z.string().nullish(),
});

/** Reads the output of `claude auth status`. */
export function parseAuthStatus(
  printed: string,
  { env }: ClaudeConfig,
  baseUrl: string | undefined,
): LoginStatus {
  const { data } = status.safeParse(
    tryParseJson(printed.slice(printed.indexOf("{"), printed.indexOf("\n}") + 2)),
  );
  if (!data?.loggedIn) {
    return loginProblem(`Claude Code is not logged in, or is older than 2.1.220. ${LOGIN_CURE}`);
  }
  const { authMethod, apiProvider, apiKeySource, subscriptionType } = data;
  const server = serverSuffix(baseUrl ?? env.ANTHROPIC_BASE_URL);
  if (apiProvider && apiProvider !== "firstParty") return billedTo(`your ${apiProvider} account`);
  if (env.ANTHROPIC_AUTH_TOKEN)
    return billedTo(`the token in ANTHROPIC_AUTH_TOKEN${server}, not a subscription`);
  if (apiKeySource === "ANTHROPIC_API_KEY") {
    return billedTo(`the API key in ANTHROPIC_API_KEY${server}. Unset it to use a subscription`);
  }
  if (apiKeySource) return billedTo(`the API key from ${apiKeySource}${server}, not a subscription`);
  if (authMethod !== "claude.ai" && authMethod !== "oauth_token")
    return billedTo(`the ${authMethod} login${server}`);
  return billedTo(
    `your Claude ${subscriptionType ? `${subscriptionType} ` : ""}subscription${server}. Dollars are what the API would charge`,
  );
}
