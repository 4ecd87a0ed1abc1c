import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { LONGEST_DESCRIPTION } from "../../core/defaults.js";
import { PROGRAM_TITLES } from "../../core/provider-names.js";
import { omitMatching, pick } from "../../util/objects.js";
import { codePoints } from "../../util/text.js";
import { apiRoot } from "../api-roots.js";
import { openaiBilling, serverSuffix } from "../billing.js";
import {
  type Adapter,
  DUMMY_KEY,
  type Launch,
  type SessionSetup,
  type UserEnvironment,
} from "../harness/adapter.js";
import {
  billedTo,
  entriesMatching,
  loginProblem,
  plainQuestion,
  STANDARD_SKILLS,
} from "../harness/adapter-helpers.js";
import { defaultModelIn, readStoredCatalog } from "./catalog.js";
import { codexReader, LOGIN_CURE } from "./reader.js";
import { REPLY_LOG } from "./reply-log.js";

const ENTRY = /^- (?<name>.+?): (?<description>.*)\(file: (?<path>.*)\)$/gm;
const INHERITED_SETTINGS = [
  "model",
  "model_provider",
  "model_providers",
  "model_reasoning_effort",
  "model_reasoning_summary",
  "model_verbosity",
  "model_context_window",
  "model_catalog_json",
  "personality",
  "openai_base_url",
  "chatgpt_base_url",
];
const OMIT_DESCRIPTIONS = "omit_skill_descriptions";
const DISABLED_FEATURES = [
  "multi_agent",
  "multi_agent_v2",
  "plugins",
  "apps",
  "hooks",
  "shell_snapshot",
  "skill_mcp_dependency_install",
  "daemon_auto_start",
  "browser_use",
  "computer_use",
  "enable_request_compression",
  "unbounded_connection_retries",
];

/** In a replica our server is also its proxy, and lets nothing through. It may try no other. */
const REPLICA_FEATURES = { remote_plugin: false, system_proxy_fallback: false };

type Providers = Record<string, { env_key?: string; base_url?: string; requires_openai_auth?: boolean }>;

export function codexAdapter({ env, home, settings: read }: UserEnvironment): Adapter {
  const folder = env.CODEX_HOME || join(home, ".codex");
  const config = read(join(folder, "config.toml"));
  // Whether descriptions are sent at all is the user's setting, and is measured as it stands.
  const inheritedSettings = {
    ...pick(config, INHERITED_SETTINGS),
    features: pick(config.features, [OMIT_DESCRIPTIONS]),
  };
  const catalog = config.model_catalog_json;
  const providers = (config.model_providers ?? {}) as Providers;

  const keyFor = ({ isDummy }: { isDummy: boolean }): string | undefined =>
    isDummy ? DUMMY_KEY : env.OPENAI_API_KEY;

  const trialSettings = ({ model, server }: SessionSetup): Record<string, unknown> & { features: object } => {
    const serverProvider = server && {
      name: "server",
      base_url: apiRoot(server.url),
      wire_api: "responses",
      ...(keyFor(server) && { env_key: "TF_SERVER_KEY" }),
    };
    const withoutRetries = Object.entries(serverProvider ? { server: serverProvider } : providers).map(
      ([name, provider]) => [name, { ...provider, request_max_retries: 0, stream_max_retries: 0 }],
    );
    return {
      ...inheritedSettings,
      ...(typeof catalog === "string" && {
        model_catalog_json: resolve(folder, catalog.replace(/^~(?=[\\/])/, home)),
      }),
      ...(serverProvider && { model_provider: "server" }),
      ...(model && { model }),
      model_providers: Object.fromEntries(withoutRetries),
      approval_policy: "never",
      // A login shell would reset the PATH, on which Codex has put its own rg.
      allow_login_shell: false,
      // What a subagent loads is not reported.
      agents: { enabled: false },
      analytics: { enabled: false },
      features: {
        ...inheritedSettings.features,
        ...Object.fromEntries(DISABLED_FEATURES.map((feature) => [feature, false])),
      },
    };
  };

  const launch = (setup: SessionSetup): Launch => {
    const { root, server, system } = setup;
    const emptyHome = join(root, "home");
    return {
      args: ["exec", "--json", "--skip-git-repo-check", "-s", "read-only"],
      env: {
        ...omitMatching(env, /^CODEX_(?!API_KEY$|ACCESS_TOKEN$|CA_)/),
        ...{
          CODEX_HOME: join(emptyHome, ".codex"),
          HOME: emptyHome,
          USERPROFILE: emptyHome,
          RUST_LOG: system === null ? REPLY_LOG : "error",
          TF_SERVER_KEY: server ? keyFor(server) : undefined,
        },
      },
      files: { "home/.codex/config.toml": stringify(trialSettings(setup)) },
      copies: server ? {} : { "home/.codex/models_cache.json": join(folder, "models_cache.json") },
      links: server ? {} : { "home/.codex/auth.json": join(folder, "auth.json") },
    };
  };

  const launchInReplica: Adapter["launchInReplica"] = (setup, replica) => {
    const [trial, file] = [launch(setup), join(folder, "config.toml")];
    const [own, url] = [replica.settingsOf(file), setup.server?.url];
    const fixed = trialSettings(setup);
    const settings = {
      // Asking Codex for the account's default could renew the login, which would change the user's file.
      model: defaultModelIn(readStoredCatalog(join(folder, "models_cache.json"))),
      ...fixed,
      ...own,
      openai_base_url: url,
      chatgpt_base_url: url,
      notify: [],
      features: { ...fixed.features, ...REPLICA_FEATURES, ...(own.features as object) },
    };
    const copy = replica.copyOf(home);
    return {
      // A flag wins over the project's model.
      args: [...trial.args, ...(setup.model ? [`--model=${setup.model}`] : [])],
      env: {
        ...trial.env,
        ...replica.variables,
        HOME: copy,
        USERPROFILE: copy,
        HTTPS_PROXY: url,
        https_proxy: url,
      },
      files: {
        [replica.copyOf(file)]: stringify(settings),
        // With plugins on, it downloads its catalog of them into this folder. A file in its place stops that.
        [replica.copyOf(join(folder, ".tmp"))]: "",
      },
    };
  };

  const login: Adapter["login"] = async (_, baseUrl) => {
    const [name, provider] = [
      String(config.model_provider ?? "openai"),
      providers[String(config.model_provider)],
    ];
    if (baseUrl) return billedTo(openaiBilling(env.OPENAI_API_KEY, baseUrl));
    if (provider?.env_key && !env[provider.env_key]) {
      return loginProblem(`Codex's provider ${name} needs ${provider.env_key}. Set it.`);
    }
    if (name !== "openai" && !provider?.requires_openai_auth)
      return billedTo(`the provider ${name}${serverSuffix(provider?.base_url)}`);
    if (env.CODEX_API_KEY) return billedTo("the API key in CODEX_API_KEY");
    const authFile = join(folder, "auth.json");
    const payer = env.CODEX_ACCESS_TOKEN ? "the login in CODEX_ACCESS_TOKEN" : payerOf(read(authFile));
    if (!payer) return loginProblem(`Codex has no login in ${authFile}. ${LOGIN_CURE}`);
    return billedTo(payer + serverSuffix(provider?.base_url ?? config.openai_base_url));
  };

  return {
    ...STANDARD_SKILLS,
    name: "codex",
    displayName: PROGRAM_TITLES.codex,
    npmPackage: "@openai/codex",
    reportsUsage: false,
    inheritedSettings,
    tools: {},
    defaultModel: async (ask) =>
      config.model ? undefined : defaultModelIn((await ask(["debug", "models"])).split("\n")[0]),
    launch,
    launchInReplica,
    login,
    question: plainQuestion,
    reader: (query, { root }) => codexReader(query, join(root, "home", ".codex", "sessions")),
    parseListing: (request) => entriesMatching(ENTRY, request),
    explainVisibility(skill, visibility) {
      if (visibility === "name-only" && inheritedSettings.features[OMIT_DESCRIPTIONS] !== false) {
        return `Codex sends no descriptions unless ${join(folder, "config.toml")} has "${OMIT_DESCRIPTIONS} = false" under [features].`;
      }
      if (visibility === "cut") {
        return codePoints(skill.description) > LONGEST_DESCRIPTION
          ? "Codex shows at most 1,024 characters of a description, and fewer if its list is full. Shorten it."
          : "Codex's list of skills is full, so it cuts the longest descriptions. Shorten them, or have fewer skills. In a run, --exclude leaves one out.";
      }
      return visibility === "hidden" &&
        /allow_implicit_invocation:\s*false/.test(skill.source.codexPolicy ?? "")
        ? 'Its agents/openai.yaml has "allow_implicit_invocation: false". Remove that to let the model load it.'
        : STANDARD_SKILLS.explainVisibility(skill, visibility);
    },
  };
}

/** Who pays for the login in an auth.json, or null if it holds none. */
function payerOf(auth: Record<string, unknown>): string | null {
  const mode = auth.auth_mode ?? (auth.OPENAI_API_KEY ? "apikey" : auth.tokens && "chatgpt");
  if (mode === "apikey") return "Codex's saved API key";
  if (String(mode).startsWith("chatgpt")) return "your ChatGPT plan";
  return Object.values(auth).some(Boolean) ? "Codex's login" : null;
}
