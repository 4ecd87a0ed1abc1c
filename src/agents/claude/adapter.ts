import { join } from "node:path";
import { PROGRAM_TITLES } from "../../core/provider-names.js";
import { hiddenCause } from "../../core/skills/source.js";
import type { Environment } from "../../io/environment.js";
import { digest } from "../../util/digest.js";
import { secretsIn } from "../../util/secrets.js";
import { messagesRoot } from "../api-roots.js";
import {
  type Adapter,
  DUMMY_KEY,
  type Launch,
  PROJECT,
  type SessionSetup,
  type UserEnvironment,
} from "../harness/adapter.js";
import { entriesMatching } from "../harness/adapter-helpers.js";
import { parseAuthStatus } from "./login.js";
import { inputFor, namesOf } from "./names.js";
import { claudeReader } from "./reader.js";
import { inReplica } from "./replica.js";
import { type ClaudeConfig, readClaudeConfig } from "./user-config.js";

const LIST = /Skill tool:\n\n(- .*?)(?:\n\n|\n<|$)/gs;
const ENTRY = /^- (?<name>.+?)(?: \((?<alias>[^()\n]*)\))?(?::(?: (?<description>.*))?)?$/gm;

/** These need no permission, and reach beyond the trial's folder or its lifetime. */
const DENIED_TOOLS = [
  "RemoteTrigger",
  "CronCreate",
  "ScheduleWakeup",
  "SendMessage",
  "PushNotification",
  "Artifact",
];
/**
 * A skill's `allowed-tools` then grant nothing. Staged skills have none, but Claude Code's own skills do.
 * An administrator's settings take the place of these, so nothing else may rest on them.
 */
const MANAGED_SETTINGS = JSON.stringify({
  allowManagedPermissionRulesOnly: true,
  permissions: { deny: DENIED_TOOLS },
});
/** Each cloud, and its name in the variable for its base URL. */
const CLOUDS = { BEDROCK: "BEDROCK", VERTEX: "VERTEX", FOUNDRY: "FOUNDRY", MANTLE: "BEDROCK_MANTLE" };

/** Pauses the call that loads the target until the trial is ended. Otherwise the next paid request would be sent at once. */
const PAUSE_HOOK = 'grep -qFf "$TF_TARGET_CALLS" && sleep 10; exit 0';

export function claudeAdapter(user: UserEnvironment): Adapter {
  const config = readClaudeConfig(user);
  return {
    name: "claude",
    displayName: PROGRAM_TITLES.claude,
    npmPackage: "@anthropic-ai/claude-code",
    reportsUsage: true,
    inheritedSettings: config.settings,
    placeOf: ({ source: { plugin, folder, isPersonal } }) =>
      `${plugin !== null ? pluginFolder(plugin) : isPersonal ? "config" : `${PROJECT}/.claude`}/skills/${folder}`,
    secrets: secretsIn(config.env),
    tools: { skill: "Skill", read: "Read" },
    namesOf,
    inputFor,
    launch: (setup) => launch(config, setup),
    launchInReplica: (setup, replica) => inReplica(launch(config, setup), config, replica),
    question: (_, prompt) => prompt,
    login: async (ask, baseUrl) => parseAuthStatus(await ask(["auth", "status"]), config, baseUrl),
    reader: claudeReader,
    parseListing: (request) =>
      [...request.matchAll(LIST)].flatMap(([, list = ""]) => entriesMatching(ENTRY, list)),
    explainVisibility({ source }, visibility) {
      if (visibility === "cut")
        return 'It cuts a description at "---", and at 1,536 characters with when_to_use, or where the setting skillListingMaxDescChars says. Shorten or reword it.';
      if (visibility === "name-only") {
        return "The list is over its budget, so whole descriptions are dropped. Shorten the descriptions, have fewer skills and plugins beside it, or set the variable SLASH_COMMAND_TOOL_CHAR_BUDGET to more characters than the usual 30000 (8000 on 4.5 and 4.6 models).";
      }
      return (
        hiddenCause(source) ??
        "Check its frontmatter and its folder's name, and that no managed setting turns skills off."
      );
    },
  };
}

function pluginFolder(plugin: string): string {
  return `plugins/${digest(plugin, 8)}`;
}

function launch(
  config: ClaudeConfig,
  { root, skills, target, model, maxTurns, skillOverrides, server, system }: SessionSetup,
): Launch {
  const plugins = [...new Set(skills.flatMap(({ source }) => source.plugin ?? []))];
  const settings = {
    ...config.settings,
    skillOverrides,
    autoMemoryEnabled: false,
    disableSkillShellExecution: true,
    permissions: { deny: DENIED_TOOLS },
    ...(target && {
      hooks: { PreToolUse: [{ matcher: "Skill", hooks: [{ type: "command", command: PAUSE_HOOK }] }] },
    }),
  };
  const baseUrl = server?.url ?? config.env.ANTHROPIC_BASE_URL;
  const calls = (target ? namesOf(target) : [])
    .flatMap((name) => [name, `/${name}`])
    .map((name) => `"skill":${JSON.stringify(name)}`);
  return {
    // The user's texts go by standard input and by files, so that no quoting of cmd.exe can harm them.
    args: [
      ...["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
      ...["--setting-sources", "user,project", "--strict-mcp-config", "--no-session-persistence"],
      ...["--permission-mode", "dontAsk", "--max-turns", String(maxTurns)],
      ...["--managed-settings", MANAGED_SETTINGS],
      ...plugins.flatMap((plugin) => ["--plugin-dir", join(root, pluginFolder(plugin))]),
      ...(model ? [`--model=${model}`] : []),
      ...(system === null
        ? []
        : ["--system-prompt-file", join(root, "system.txt"), "--disable-slash-commands", "--tools="]),
    ],
    env: {
      ...config.env,
      ...(baseUrl && { ANTHROPIC_BASE_URL: messagesRoot(baseUrl) }),
      ...(server?.isDummy && dummyServer(config.env, server.url)),
      ...(server?.withoutLogin && { ANTHROPIC_API_KEY: DUMMY_KEY }),
      // A private "user" folder keeps out the user's skills and permissions, and takes the usage counts.
      CLAUDE_CONFIG_DIR: join(root, "config"),
      CLAUDE_SECURESTORAGE_CONFIG_DIR: config.loginFolder,
      // A killed session leaves its socket and scratch files in these.
      XDG_RUNTIME_DIR: root,
      CLAUDE_CODE_TMPDIR: join(root, "tmp"),
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
      // Only the notice of a retry tells how long the server has asked it to wait.
      CLAUDE_CODE_MAX_RETRIES: "1",
      // When a subagent is refused and goes on with another model, no event says so.
      CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
      DISABLE_AUTOUPDATER: "1",
      // An "@path" in a skill's body would attach that file.
      ...(system !== null && { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" }),
      TF_TARGET_CALLS: join(root, "calls.txt"),
    },
    loginLocks: config.loginLocks,
    files: {
      "config/settings.json": JSON.stringify(settings),
      "config/.claude.json": JSON.stringify(config.account),
      "calls.txt": calls.join("\n"),
      "system.txt": system ?? "",
      ...Object.fromEntries(
        plugins.map((name) => [`${pluginFolder(name)}/.claude-plugin/plugin.json`, JSON.stringify({ name })]),
      ),
    },
  };
}

/** The login stays, since the default model, and with it the list's budget, goes by the plan. */
function dummyServer(env: Environment, url: string): Environment {
  // A provider that is not known here could not be kept from its real server, so it is turned off.
  const off = Object.keys(env).flatMap((name) =>
    /^CLAUDE_CODE_USE_(?!POWERSHELL)/.test(name) ? [[name, undefined]] : [],
  );
  const clouds = Object.entries(CLOUDS)
    .filter(([cloud]) => env[`CLAUDE_CODE_USE_${cloud}`])
    .flatMap(([cloud, inUrl]) => [
      [`CLAUDE_CODE_USE_${cloud}`, env[`CLAUDE_CODE_USE_${cloud}`]],
      [`ANTHROPIC_${inUrl}_BASE_URL`, url],
      [`CLAUDE_CODE_SKIP_${cloud}_AUTH`, "1"],
    ]);
  return Object.fromEntries([...off, ...clouds]);
}
