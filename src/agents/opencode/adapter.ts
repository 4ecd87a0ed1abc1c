import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../core/errors.js";
import { PROGRAM_TITLES } from "../../core/provider-names.js";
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
import {
  billedTo,
  loginProblem,
  plainQuestion,
  STANDARD_SKILLS,
  taggedEntries,
} from "../harness/adapter-helpers.js";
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

const NO_SIDE_WORK = { snapshot: false, autoupdate: false, share: "disabled", formatter: false, lsp: false };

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

  const modelFor = (given: string | undefined): string | undefined =>
    given ?? (typeof inheritedSettings.model === "string" ? inheritedSettings.model : undefined);
  const noModel = `OpenCode's settings in ${configFolder} name no model. Give --model, as in anthropic/claude-sonnet-5-6.`;

  const launch = ({ root, model: given, server }: SessionSetup): Launch => {
    const model = modelFor(given);
    if (model === undefined) throw new InputError(noModel);
    const config = {
      ...(server ? onServer(server, model) : { model, provider }),
      skills: { paths: [join(root, PROJECT, ".agents", "skills")] },
      permission: PERMISSION,
      plugin: [pathToFileURL(join(root, "plugin.js")).href],
      // Its summary of a full context is printed as if it were the model's last reply.
      compaction: { auto: false },
      experimental: { continue_loop_on_deny: true },
      ...NO_SIDE_WORK,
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

  const launchInReplica: Adapter["launchInReplica"] = (setup, replica) => {
    // Every model gets the same list, so it can be seen before the user has named one.
    const model = modelFor(setup.model) ?? "default";
    const trial = launch({ ...setup, model });
    const config = { ...(setup.server && onServer(setup.server, model)), ...NO_SIDE_WORK };
    return {
      args: [...trial.args, "--pure"],
      env: {
        ...omitMatching(trial.env, /^OPENCODE_(?:AUTH_CONTENT|MODELS_)/),
        ...replica.variables,
        HOME: replica.copyOf(home),
        USERPROFILE: replica.copyOf(home),
        XDG_CACHE_HOME: join(setup.root, "cache"),
        // Escaped, a "{file:" in the model's name reads no file.
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config).replace(/\{(?=file:|env:)/g, "\\u007b"),
        npm_config_offline: "true",
      },
      files: {},
    };
  };

  // It also finds keys in the environment, so only a request can show that there is none.
  const login: Adapter["login"] = async (_, baseUrl, model): Promise<LoginStatus> => {
    const [name] = modelFor(model)?.split("/") ?? [];
    if (name === undefined) return loginProblem(noModel);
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
    displayName: PROGRAM_TITLES.opencode,
    npmPackage: "opencode-ai",
    reportsUsage: false,
    inheritedSettings,
    tools: { skill: "skill", read: "read" },
    launch,
    launchInReplica,
    login,
    question: plainQuestion,
    reader: opencodeReader,
    parseListing: taggedEntries,
  };
}

function onServer({ url, isDummy }: NonNullable<SessionSetup["server"]>, model: string): object {
  const server = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: apiRoot(url), apiKey: isDummy ? DUMMY_KEY : "{env:OPENAI_API_KEY}" },
    models: { [model]: {} },
  };
  return { model: `server/${model}`, provider: { server } };
}
