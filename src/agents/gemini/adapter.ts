import { join } from "node:path";
import { z } from "zod";
import { without } from "../../core/objects.js";
import { geminiRoot } from "../api-roots.js";
import { atServer } from "../billing.js";
import { type Adapter, DUMMY_KEY, type Launch, type Stage, type User } from "../harness/adapter.js";
import { billed, plainQuestion, STANDARD_SKILLS, taggedEntries, unusable } from "../harness/adapter-parts.js";
import { POLICY } from "./policy.js";
import { geminiReader, LOGIN_CURE, NO_KEY } from "./reader.js";

const API_KEY = "gemini-api-key";
const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env"];
/** These would replace its instructions, or start it in a container that the trial cannot end. */
const FOREIGN = /^GEMINI_(?:SYSTEM_MD|WRITE_SYSTEM_MD|SANDBOX|CLI_IDE_|CLI$)/;

/** On any error Flash-Lite silently gives way to a larger model. Its chain is read only with this experiment on. */
const NO_FALLBACK = {
  experimental: { dynamicModelConfiguration: true },
  modelConfigs: { modelChains: { lite: [] } },
};

const chosen = z.object({
  model: z.object({ name: z.string() }).optional().catch(undefined),
  modelConfigs: z.looseObject({}).optional().catch(undefined),
  security: z
    .object({ auth: z.object({ selectedType: z.string() }) })
    .optional()
    .catch(undefined),
});

export function geminiAdapter({ env, home, settings: read }: User): Adapter {
  const folder = join(env.GEMINI_CLI_HOME || home, ".gemini");
  const carried = chosen.parse(read(join(folder, "settings.json")));
  const fromEnvironment = env.GOOGLE_GENAI_USE_VERTEXAI ? "vertex-ai" : env.GEMINI_API_KEY && API_KEY;
  const way = carried.security?.auth.selectedType ?? fromEnvironment;

  const launch = ({ root, model, server }: Stage): Launch => {
    const settings = {
      model: carried.model,
      modelConfigs: carried.modelConfigs,
      security: { auth: { selectedType: server ? API_KEY : way } },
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
        modelConfigs: { ...carried.modelConfigs, ...NO_FALLBACK.modelConfigs },
      }),
    };
    return {
      args: ["-o", "stream-json", "--skip-trust", ...(model ? [`--model=${model}`] : [])],
      env: {
        ...without(env, FOREIGN),
        ...(server && { GOOGLE_GEMINI_BASE_URL: geminiRoot(server.url) }),
        ...(server?.isDummy && { GEMINI_API_KEY: DUMMY_KEY }),
        GEMINI_CLI_HOME: join(root, "home"),
        GEMINI_CLI_NO_RELAUNCH: "true",
        NO_BROWSER: "true",
      },
      files: {
        "home/.gemini/settings.json": JSON.stringify(settings),
        "home/.gemini/policies/trial.toml": POLICY,
      },
      links: server?.isDummy
        ? {}
        : Object.fromEntries(LOGIN_FILES.map((name) => [`home/.gemini/${name}`, join(folder, name)])),
    };
  };

  // Gemini CLI has no command that shows its login, so this goes by its settings.
  const login: Adapter["login"] = async (ask, baseUrl) => {
    if (baseUrl || way === API_KEY) {
      // A key may be in the system's keychain. Started with no query, it looks there, and asks no model.
      const hasKey = env.GEMINI_API_KEY || !NO_KEY.test(await ask(["--skip-trust"]));
      const billing = `a Gemini API key${atServer(baseUrl ?? env.GOOGLE_GEMINI_BASE_URL)}`;
      return hasKey ? billed(billing) : unusable("Gemini CLI has no API key. Set GEMINI_API_KEY.");
    }
    if (!way) return unusable(`Gemini CLI is not logged in. ${LOGIN_CURE}`);
    return billed(
      way === "oauth-personal" ? "your Google account's Gemini Code Assist licence" : `the ${way} login`,
    );
  };

  return {
    ...STANDARD_SKILLS,
    namesOf: ({ name }) => [name.replace(/[:\\/<>*?"|]/g, "-")],
    name: "gemini",
    product: "Gemini CLI",
    npmPackage: "@google/gemini-cli",
    reportsUsage: false,
    carried,
    tools: { skill: "activate_skill", read: "read_file" },
    // It would run one of its own commands, some of which write to any path. None of them is a skill.
    inputFor: (query) => query.replace(/^\//, " /"),
    launch,
    login,
    // An "@path" would attach that file.
    question: (system, prompt) => plainQuestion(system, prompt).replaceAll("@", "\\@"),
    reader: geminiReader,
    entriesIn: taggedEntries,
  };
}
