import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../core/errors.js";
import { omitMatching, pick, tryParseJson } from "../../util/objects.js";
import { apiRoot } from "../api-roots.js";
import { serverSuffix } from "../billing.js";
import {
  type Adapter,
  DUMMY_KEY,
  type Launch,
  type LoginStatus,
  PROJECT,
  type SessionSetup,
  type UserEnvironment,
} from "../harness/adapter.js";
import { billedTo, plainQuestion, STANDARD_SKILLS, taggedEntries } from "../harness/adapter-helpers.js";
import { pluginFor, READ_ONLY_TOOLS } from "./plugin.js";
import { opencodeReader } from "./reader.js";

const CONFIG_FILES = ["config.json", "opencode.json", "opencode.jsonc"];
/**
 * With nobody there, "ask" refuses a tool, and unlike "deny" leaves it on offer. It does not ask about a
 * line that is only a redirection, so the shell is denied until our plugin has put its own guard in place.
 */
const PERMISSION = {
  "*": "ask",
  ...Object.fromEntries(READ_ONLY_TOOLS.map((tool) => [tool, "allow"])),
  bash: "deny",
};

type Providers = Record<string, { options?: { baseURL?: string } } | undefined>;

export function opencodeAdapter({ env, home, settings: read }: UserEnvironment): Adapter {
  const configFolder = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
  const authFile = join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode", "auth.json");
  const layers = [
    ...[
      ...CONFIG_FILES.map((name) => join(configFolder, name)),
      ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ].map(read),
    tryParseJson(env.OPENCODE_CONFIG_CONTENT ?? ""),
  ].map((layer) => {
    // The model of the agent that it starts with wins over the general one.
    const { build } = pick(Object(layer).agent, ["build"]);
    return { ...pick(layer, ["model", "provider"]), ...pick(build, ["model"]) };
  });
  const provider: Providers = Object.assign({}, ...layers.map((layer) => layer.provider));
  const inheritedSettings = { model: layers.findLast((layer) => layer.model)?.model, provider };

  const modelFor = (given: string | undefined): string => {
    const model = given ?? inheritedSettings.model;
    if (typeof model === "string") return model;
    throw new InputError(
      `OpenCode's settings in ${configFolder} name no model. Give --model, as in anthropic/claude-sonnet-5-6.`,
    );
  };

  const launch = ({ root, model: given, server }: SessionSetup): Launch => {
    const model = modelFor(given);
    const serverProvider = server && {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: apiRoot(server.url), apiKey: server.isDummy ? DUMMY_KEY : "{env:OPENAI_API_KEY}" },
      models: { [model]: {} },
    };
    const config = {
      ...(serverProvider
        ? { model: `server/${model}`, provider: { server: serverProvider } }
        : { model, provider }),
      skills: { paths: [join(root, PROJECT, ".agents", "skills")] },
      permission: PERMISSION,
      plugin: [pathToFileURL(join(root, "plugin.js")).href],
      // Its summary of a full context is printed as if it were the model's last reply.
      compaction: { auto: false },
      experimental: { continue_loop_on_deny: true },
      ...{ snapshot: false, autoupdate: false, share: "disabled", formatter: false, lsp: false },
    };
    const emptyHome = join(root, "home");
    return {
      args: ["run", "--format", "json", "--title", "trial", "--print-logs", "--log-level", "ERROR"],
      env: {
        ...omitMatching(env, /^OPENCODE(?!_(?:API_KEY|AUTH_CONTENT|GIT_BASH_PATH|MODELS_\w+)$)/),
        ...Object.fromEntries(
          ["CONFIG", "DATA", "STATE"].map((kind) => [
            `XDG_${kind}_HOME`,
            join(emptyHome, kind.toLowerCase()),
          ]),
        ),
        ...Object.fromEntries(
          ["EXTERNAL_SKILLS", "CLAUDE_CODE", "PROJECT_CONFIG", "MODELS_FETCH", "LSP_DOWNLOAD"].map((part) => [
            `OPENCODE_DISABLE_${part}`,
            "1",
          ]),
        ),
        // It would read ~/.opencode. HOME itself stays, for a cloud provider's login.
        OPENCODE_TEST_HOME: emptyHome,
      },
      files: {
        "plugin.js": pluginFor(join(root, PROJECT)),
        "home/config/opencode/opencode.json": JSON.stringify(config),
        // Without these it downloads its plugin library at every start.
        "home/config/opencode/node_modules/.keep": "",
        "home/config/opencode/package-lock.json": JSON.stringify({
          packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
        }),
      },
      links: server ? {} : { "home/data/opencode/auth.json": authFile },
    };
  };

  // It also finds keys in the environment, so only a request can show that there is none.
  const login: Adapter["login"] = async (_, baseUrl, model): Promise<LoginStatus> => {
    const [name = ""] = modelFor(model).split("/");
    const saved = (read(authFile)[name] as { type?: string } | undefined)?.type;
    const payer = saved === "oauth" ? `your ${name} plan` : `the key for ${name}`;
    return billedTo(
      baseUrl
        ? `any key in OPENAI_API_KEY${serverSuffix(baseUrl)}`
        : payer + serverSuffix(provider[name]?.options?.baseURL),
    );
  };

  return {
    ...STANDARD_SKILLS,
    name: "opencode",
    displayName: "OpenCode",
    npmPackage: "opencode-ai",
    reportsUsage: false,
    inheritedSettings,
    tools: { skill: "skill", read: "read" },
    launch,
    launchInReplica(setup, { copyOf }) {
      const trial = launch(setup);
      const env = omitMatching(trial.env, /^OPENCODE_DISABLE_(?:EXTERNAL_SKILLS|CLAUDE_CODE)$/);
      const cache = join(setup.root, "cache");
      return { ...trial, env: { ...env, OPENCODE_TEST_HOME: copyOf(home), XDG_CACHE_HOME: cache } };
    },
    login,
    question: plainQuestion,
    reader: opencodeReader,
    parseListing: taggedEntries,
  };
}
