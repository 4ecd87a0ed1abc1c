import { join } from "node:path";
import { z } from "zod";
import { PROGRAM_TITLES } from "../../core/provider-names.js";
import { omitMatching } from "../../util/objects.js";
import { geminiRoot } from "../api-roots.js";
import { serverSuffix } from "../billing.js";
import {
  type Adapter,
  DUMMY_KEY,
  type Launch,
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
import { POLICY } from "./policy.js";
import { geminiReader, LOGIN_CURE, NO_KEY } from "./reader.js";

const API_KEY = "gemini-api-key";
const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env"];
/** These would replace its instructions, or start it in a container that the trial cannot end. */
const DROPPED_VARIABLES = /^GEMINI_(?:SYSTEM_MD|WRITE_SYSTEM_MD|SANDBOX|CLI_IDE_|CLI$)/;

/** On any error Flash-Lite silently gives way to a larger model. Its chain is read only with this experiment on. */
const NO_FALLBACK = {
  experimental: { dynamicModelConfiguration: true },
  modelConfigs: { modelChains: { lite: [] } },
};

const userSettings = z.object({
  model: z.object({ name: z.string() }).optional().catch(undefined),
  modelConfigs: z.looseObject({}).optional().catch(undefined),
  security: z
    .object({ auth: z.object({ selectedType: z.string() }) })
    .optional()
    .catch(undefined),
});

export function geminiAdapter({ env, home, settings: read }: UserEnvironment): Adapter {
  const folder = join(env.GEMINI_CLI_HOME || home, ".gemini");
  const inheritedSettings = userSettings.parse(read(join(folder, "settings.json")));
  const fromEnvironment = env.GOOGLE_GENAI_USE_VERTEXAI ? "vertex-ai" : env.GEMINI_API_KEY && API_KEY;
  const authType = inheritedSettings.security?.auth.selectedType ?? fromEnvironment;

  const trialSettings = ({ model, server }: SessionSetup): Record<string, unknown> & { security: object } => {
    return {
      model: inheritedSettings.model,
      modelConfigs: inheritedSettings.modelConfigs,
      security: { auth: { selectedType: server ? API_KEY : authType } },
      // Leaving plan mode would approve every tool.
      general: {
        plan: { enabled: false },
        maxAttempts: 1,
        enableAutoUpdate: false,
        enableAutoUpdateNotification: false,
      },
      // The skills are hidden from git, and must still be readable.
      context: { fileFiltering: { respectGitIgnore: false } },
      privacy: { usageStatisticsEnabled: false },
      ...(model?.includes("flash-lite") && {
        ...NO_FALLBACK,
        modelConfigs: { ...inheritedSettings.modelConfigs, ...NO_FALLBACK.modelConfigs },
      }),
    };
  };

  const launch = (setup: SessionSetup): Launch => {
    const { root, model, server } = setup;
    return {
      args: ["-o", "stream-json", "--skip-trust", ...(model ? [`--model=${model}`] : [])],
      env: {
        ...omitMatching(env, DROPPED_VARIABLES),
        ...(server && { GOOGLE_GEMINI_BASE_URL: geminiRoot(server.url) }),
        ...(server?.isDummy && { GEMINI_API_KEY: DUMMY_KEY }),
        GEMINI_CLI_HOME: join(root, "home"),
        GEMINI_CLI_NO_RELAUNCH: "true",
        NO_BROWSER: "true",
      },
      files: {
        "home/.gemini/settings.json": JSON.stringify(trialSettings(setup)),
        "home/.gemini/policies/trial.toml": POLICY,
      },
      links: server?.isDummy
        ? {}
        : Object.fromEntries(LOGIN_FILES.map((name) => [`home/.gemini/${name}`, join(folder, name)])),
    };
  };

  const launchInReplica: Adapter["launchInReplica"] = (setup, replica) => {
    const [trial, file] = [launch(setup), join(folder, "settings.json")];
    const fixed = trialSettings(setup);
    // A variable says whether the project is trusted. With its own check on, it would not start in one that is not.
    const security = { ...fixed.security, folderTrust: { enabled: false } };
    // A model's own settings may name a server.
    const settings = { ...fixed, ...replica.settingsOf(file), security, modelConfigs: undefined };
    const nowhere = join(setup.root, "no-settings.json");
    return {
      args: trial.args.filter((arg) => arg !== "--skip-trust"),
      env: {
        ...omitMatching(trial.env, /^GEMINI_(?:TELEMETRY_|CLI_AUTH_OVERRIDE$|CLI_TRUSTED_FOLDERS_PATH$)/),
        ...replica.variables,
        // The machine's settings may name hooks and servers.
        GEMINI_CLI_SYSTEM_SETTINGS_PATH: nowhere,
        GEMINI_CLI_SYSTEM_DEFAULTS_PATH: nowhere,
      },
      files: {
        [replica.copyOf(file)]: JSON.stringify(settings),
        [replica.copyOf(join(folder, "policies", "trial.toml"))]: POLICY,
        // It reads the nearest .env, which would else be one above the replica.
        [join(replica.cwd, ".env")]: "",
      },
    };
  };

  // Gemini CLI has no command that shows its login, so this goes by its settings.
  const login: Adapter["login"] = async (ask, baseUrl) => {
    if (baseUrl || authType === API_KEY) {
      // A key may be in the system's keychain. Started with no query, it looks there, and asks no model.
      const hasKey = env.GEMINI_API_KEY || !NO_KEY.test(await ask(["--skip-trust"]));
      const billing = `a Gemini API key${serverSuffix(baseUrl ?? env.GOOGLE_GEMINI_BASE_URL)}`;
      return hasKey ? billedTo(billing) : loginProblem("Gemini CLI has no API key. Set GEMINI_API_KEY.");
    }
    if (!authType) return loginProblem(`Gemini CLI is not logged in. ${LOGIN_CURE}`);
    return billedTo(
      authType === "oauth-personal"
        ? "your Google account's Gemini Code Assist licence"
        : `the ${authType} login`,
    );
  };

  return {
    ...STANDARD_SKILLS,
    namesOf: ({ name }) => [name.replace(/[:\\/<>*?"|]/g, "-")],
    name: "gemini",
    displayName: PROGRAM_TITLES.gemini,
    npmPackage: "@google/gemini-cli",
    reportsUsage: false,
    inheritedSettings,
    tools: { skill: "activate_skill", read: "read_file" },
    // It would run one of its own commands, some of which write to any path. None of them is a skill.
    inputFor: (query) => query.replace(/^\//, " /"),
    launch,
    launchInReplica,
    login,
    // An "@path" would attach that file.
    question: (system, prompt) => plainQuestion(system, prompt).replaceAll("@", "\\@"),
    reader: geminiReader,
    parseListing: taggedEntries,
  };
}
