import { join } from "node:path";
import { PROGRAM_TITLES } from "../../core/provider-names.js";
import type { Environment } from "../../io/environment.js";
import { sharedPrivateFolder } from "../../io/process/private-folder.js";
import { omitMatching, stringsIn } from "../../util/objects.js";
import { secretsIn } from "../../util/secrets.js";
import { apiRoot, messagesRoot } from "../api-roots.js";
import {
  type Adapter,
  DUMMY_KEY,
  type Launch,
  PROJECT,
  type SessionSetup,
  type UserEnvironment,
} from "../harness/adapter.js";
import { plainQuestion, STANDARD_SKILLS } from "../harness/adapter-helpers.js";
import { explainVisibility, parseListing } from "./listing.js";
import { copilotLogin, KEY_VARIABLES } from "./login.js";
import { hooksFor, PERMISSION_FLAGS, shellGuardFor } from "./permissions.js";
import { copilotReader } from "./reader.js";
import { LOG_FOLDER } from "./reply-log.js";
import { readCopilotConfig } from "./user-config.js";

/** Stands for the account's default model. Only GitHub's server knows its name, and ours needs one. */
const DEFAULT_MODEL = "default";
const SHELL_GUARD = "shell-guard.cjs";
const FLAGS = [
  ...["--output-format=json", "--stream=on"],
  ...["--no-ask-user", "--no-remote-export", "--disable-client-telemetry"],
  ...PERMISSION_FLAGS,
];
const TRIAL_SETTINGS = {
  memory: false,
  ide: { autoConnect: false },
  // The hook of this built-in plugin would write to the settings of the user's browsers.
  enabledPlugins: { "browser-use": false },
};

export function copilotAdapter(user: UserEnvironment): Adapter {
  const config = readCopilotConfig(user);
  const { env, settings, account, providers } = config;

  const modelFlag = (server: SessionSetup["server"], model: string | undefined): string[] => {
    if (server?.isDummy) return [`--model=${model ?? DEFAULT_MODEL}`];
    // The environment may give a provider's model a second name, which the flag would replace.
    const implied = env.COPILOT_PROVIDER_BASE_URL ? config.model : server ? undefined : DEFAULT_MODEL;
    return model === undefined || model === implied ? [] : [`--model=${model}`];
  };

  /** The arguments and the environment of any session, but for the folder of its settings. */
  const start = ({ root, server, model = config.model }: SessionSetup): Omit<Launch, "files"> => {
    return {
      args: [...FLAGS, ...modelFlag(server, model)],
      env: {
        ...(server ? withServer(env, server) : env),
        // It unpacks 235 MB of itself, and marks that copy while it runs. So trials share one, and not the user's.
        COPILOT_PKG_CACHE_HOME: sharedPrivateFolder(),
        COPILOT_CACHE_HOME: join(root, "cache"),
        XDG_CACHE_HOME: join(root, "cache"),
        COPILOT_EVENTS_LOG_DIRECTORY: join(root, LOG_FOLDER),
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_DISABLE_LOGIN_SHELL_ENV: "1",
        // It would start a server that indexes a large project.
        USE_TGREP: "false",
      },
    };
  };

  const launch = (setup: SessionSetup): Launch => {
    const { root, server } = setup;
    const { args, env: common } = start(setup);
    const files = {
      "settings.json": { ...settings, ...TRIAL_SETTINGS, hooks: hooksFor(join(root, SHELL_GUARD)) },
      ...(!server && { "config.json": account }),
      ...(!server && Object.keys(providers).length > 0 && { "providers.json": providers }),
    };
    return {
      args,
      // With a folder of its own it reads no personal skills. HOME itself stays, for the keychain and for gh's login.
      env: { ...common, COPILOT_HOME: join(root, "home") },
      files: {
        [SHELL_GUARD]: shellGuardFor(join(root, PROJECT)),
        ...Object.fromEntries(
          Object.entries(files).map(([name, value]) => [`home/${name}`, JSON.stringify(value)]),
        ),
      },
    };
  };

  const launchInReplica: Adapter["launchInReplica"] = (setup, replica) => {
    const { args, env: common } = start(setup);
    const [home, folder] = [replica.copyOf(user.home), replica.copyOf(config.folder)];
    const own = {
      ...settings,
      ...replica.settingsOf(join(config.folder, "settings.json")),
      ...TRIAL_SETTINGS,
    };
    return {
      args,
      env: { ...common, HOME: home, USERPROFILE: home, COPILOT_HOME: folder },
      files: { [join(folder, "settings.json")]: JSON.stringify(own) },
    };
  };

  return {
    ...STANDARD_SKILLS,
    name: "copilot",
    displayName: PROGRAM_TITLES.copilot,
    npmPackage: "@github/copilot",
    reportsUsage: false,
    inheritedSettings: {
      ...settings,
      providers,
      variables: omitMatching(
        env,
        /^(?!COPILOT_PROVIDER_|COPILOT_AUTO_TIER$|SKILL_CHAR_BUDGET$)|KEY$|TOKEN$|HEADERS$/,
      ),
    },
    secrets: [
      ...stringsIn([account.authTokens, account.copilotTokens]),
      ...[providers.providers ?? []].flat().flatMap((provider) => secretsIn(textFieldsOf(provider))),
    ],
    tools: { skill: "skill", read: "view" },
    namesOf: ({ name }) => [name.replaceAll(" ", "-"), name],
    launch,
    launchInReplica,
    versionInRequest: /<version_information>[^<\d]*(\d+\.\d+\.\d[^\s<]*)/,
    login: async (_, baseUrl, model) => copilotLogin(config, user.home, baseUrl, model ?? config.model),
    question: plainQuestion,
    reader: copilotReader,
    parseListing,
    explainVisibility,
  };
}

function textFieldsOf(value: unknown): Record<string, string> {
  return Object.fromEntries(Object.entries(value ?? {}).filter(([, field]) => typeof field === "string"));
}

/** Offline, it asks GitHub nothing. */
function withServer(env: Environment, { url, isDummy }: NonNullable<SessionSetup["server"]>): Environment {
  const own = isDummy
    ? { ...omitMatching(env, /^COPILOT_PROVIDER_/), COPILOT_PROVIDER_API_KEY: DUMMY_KEY }
    : env;
  const { COPILOT_PROVIDER_TYPE: type } = own as Environment;
  return {
    ...own,
    ...(!isDummy &&
      !KEY_VARIABLES.some((name) => env[name]) && { COPILOT_PROVIDER_API_KEY: env.OPENAI_API_KEY }),
    COPILOT_PROVIDER_BASE_URL:
      type === "azure" ? url : type === "anthropic" ? messagesRoot(url) : apiRoot(url),
    COPILOT_OFFLINE: "true",
  };
}
