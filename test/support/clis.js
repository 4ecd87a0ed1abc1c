// The pinned programs of test/clis, and a user who has each set up against a scripted model.
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";

const CLIS = fileURLToPath(new URL("../clis", import.meta.url));
const pinned = JSON.parse(readFileSync(join(CLIS, "package.json"), "utf8")).dependencies;

export const BIN = join(CLIS, "node_modules/.bin");
export const VERSIONS = {
  claude: pinned["@anthropic-ai/claude-code"],
  codex: pinned["@openai/codex"],
  copilot: pinned["@github/copilot"],
  gemini: pinned["@google/gemini-cli"],
  opencode: pinned["opencode-ai"],
};

// OpenCode would download ripgrep, and Codex has it.
const ripgrep = globSync("node_modules/@openai/*/vendor/*/*/rg*", { cwd: CLIS, absolute: true }).map(dirname);
if (ripgrep.length === 0)
  throw new Error('The agents\' programs are not installed. Run "npm run install-clis".');

/** The pinned programs come first, so that no other copy on this machine is ever started. */
export const PATH = [BIN, ...ripgrep, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);

export const TOKEN = "sk-ant-oat01-dummy";
const subscription = {
  accessToken: TOKEN,
  refreshToken: "dummy",
  expiresAt: Date.UTC(2100, 0),
  scopes: ["user:inference", "user:profile"],
  subscriptionType: "max",
};

export const codexConfig = (url, features = "omit_skill_descriptions = false") => `model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
requires_openai_auth = true
[features]
${features}
`;

/** For each agent: the files in the user's home, the environment, and where the user's own skills go. */
export const USERS = {
  claude: (url) => ({
    home: { ".claude/.credentials.json": { claudeAiOauth: subscription } },
    env: { ANTHROPIC_BASE_URL: url },
    skills: [".claude/skills"],
  }),
  codex: (url) => ({
    home: { ".codex/config.toml": codexConfig(url), ".codex/auth.json": { OPENAI_API_KEY: TOKEN } },
    env: {},
    skills: [".agents/skills", ".codex/skills"],
  }),
  copilot: (url) => ({
    home: {},
    env: { COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_PROVIDER_API_KEY: TOKEN, COPILOT_MODEL: "small" },
    skills: [".agents/skills", ".copilot/skills"],
  }),
  gemini: (url) => ({
    home: { ".gemini/settings.json": { model: { name: "gemini-2.5-flash" } } },
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: TOKEN },
    skills: [".agents/skills", ".gemini/skills"],
  }),
  opencode: (url) => ({
    home: {
      ".config/opencode/opencode.jsonc": {
        model: "scripted/small",
        permission: "allow",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1` },
            models: { small: {} },
          },
        },
      },
      ".local/share/opencode/auth.json": { scripted: { type: "api", key: TOKEN } },
    },
    env: {},
    skills: [".agents/skills", ".claude/skills", ".opencode/skills", ".config/opencode/skills"],
  }),
};
