import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { without } from "../../core/objects.js";
import { atServer } from "../billing.js";
import {
  type Adapter,
  DUMMY_KEY,
  type Launch,
  type Login,
  type Stage,
  type User,
} from "../harness/adapter.js";
import { billed, plainQuestion, STANDARD_SKILLS, taggedEntries, unusable } from "../harness/adapter-parts.js";
import { geminiReader, LOGIN_CURE } from "./reader.js";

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
      security: { auth: { selectedType: server ? API_KEY : way } },
      general: { maxAttempts: 1, enableAutoUpdate: false, enableAutoUpdateNotification: false },
      // What a subagent loads is not reported.
      tools: { exclude: ["invoke_agent"] },
      privacy: { usageStatisticsEnabled: false },
      ...(model?.includes("flash-lite") && NO_FALLBACK),
    };
    return {
      args: [
        "-o",
        "stream-json",
        "--skip-trust",
        "--allowed-tools",
        "activate_skill",
        ...(model ? [`--model=${model}`] : []),
      ],
      env: {
        ...without(env, FOREIGN),
        ...(server && { GOOGLE_GEMINI_BASE_URL: server.url }),
        ...(server?.isDummy && { GEMINI_API_KEY: DUMMY_KEY }),
        GEMINI_CLI_HOME: join(root, "home"),
        GEMINI_CLI_NO_RELAUNCH: "true",
        NO_BROWSER: "true",
      },
      files: { "home/.gemini/settings.json": JSON.stringify(settings) },
      links: server?.isDummy
        ? {}
        : Object.fromEntries(LOGIN_FILES.map((name) => [`home/.gemini/${name}`, join(folder, name)])),
    };
  };

  // It has no command that tells, so this goes by its settings.
  const login = async (_: unknown, baseUrl: string | undefined): Promise<Login> => {
    const hasKey = env.GEMINI_API_KEY || LOGIN_FILES.some((name) => existsSync(join(folder, name)));
    if (baseUrl || way === API_KEY) {
      const billing = `a Gemini API key${atServer(baseUrl ?? env.GOOGLE_GEMINI_BASE_URL)}`;
      return hasKey ? billed(billing) : unusable("Gemini CLI has no API key. Set GEMINI_API_KEY.");
    }
    if (!way) return unusable(`Gemini CLI is not logged in. ${LOGIN_CURE}`);
    return billed(way === "oauth-personal" ? "your Google account's plan" : `the ${way} login`);
  };

  return {
    ...STANDARD_SKILLS,
    namesOf: ({ name }) => [name.replace(/[:\\/<>*?"|]/g, "-")],
    name: "gemini",
    product: "Gemini CLI",
    npmPackage: "@google/gemini-cli",
    reportsUsage: false,
    carried,
    launch,
    login,
    // An "@path" would attach that file.
    question: (system, prompt) => plainQuestion(system, prompt).replaceAll("@", "\\@"),
    reader: geminiReader,
    entriesIn: taggedEntries,
  };
}
