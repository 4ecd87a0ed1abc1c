// Claude Code's settings files, as far as they decide what it lists.
import { join } from "node:path";
import { z } from "zod";
import { FileError, formatDiagnostic, type Origin, orFileError } from "../../../core/diagnostics.js";
import { skillOverrides } from "../../../core/skills/installed.js";
import type { SettingsFile } from "../../../core/skills/replica.js";
import { pick } from "../../../util/objects.js";
import { findStrictJsonError } from "../../data/json.js";
import { displayPath, foldersUpToRepository } from "../../fs/paths.js";
import { mainCheckout } from "../../git/main-checkout.js";
import type { UserPlace } from "../set-up.js";
import { originIn, readSettings } from "../settings.js";

/** Each of these makes it list none of the user's skills. */
export const NO_SKILLS_VARIABLES = [
  "CLAUDE_CODE_SIMPLE",
  "CLAUDE_CODE_SAFE_MODE",
  "CLAUDE_CODE_DISABLE_ATTACHMENTS",
];
export const DENIES_ALL_SKILLS = ["Skill", "Skill(*)", "*"];
/** The list's budget goes by the model's context. */
export const LISTING_VARIABLES = [
  ...NO_SKILLS_VARIABLES,
  ...["SLASH_COMMAND_TOOL_CHAR_BUDGET", "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"],
  ...["CLAUDE_CODE_DISABLE_1M_CONTEXT", "CLAUDE_CODE_MAX_CONTEXT_TOKENS", "ANTHROPIC_MODEL"],
  ...["OPUS", "SONNET", "HAIKU"].map((family) => `ANTHROPIC_DEFAULT_${family}_MODEL`),
];
const LISTING_FIELDS = [
  "model",
  "disableBundledSkills",
  "skillListingBudgetFraction",
  "skillListingMaxDescChars",
];

const rules = z.array(z.unknown());
const anyObject = z.record(z.string(), z.unknown());
const settings = z.looseObject({
  model: z.string().optional(),
  agent: z.string().optional(),
  skillOverrides: skillOverrides.default({}),
  enabledPlugins: z.record(z.string(), z.union([z.boolean(), z.array(z.string())])).default({}),
  extraKnownMarketplaces: anyObject.catch({}),
  env: anyObject.catch({}),
  permissions: z.object({ allow: rules.optional(), deny: rules.default([]) }).default({ deny: [] }),
  // These change no list, but are often typed by hand, and a wrong type costs the whole file.
  cleanupPeriodDays: z.number().optional(),
  includeCoAuthoredBy: z.boolean().optional(),
  statusLine: anyObject.optional(),
  attribution: z.union([z.boolean(), anyObject]).optional(),
  hooks: z
    .preprocess((hooks) => ({ ...Object(hooks) }), z.object({ PreToolUse: rules.optional() }))
    .optional(),
});

export type Settings = z.infer<typeof settings>;

export class ClaudeSettings {
  /** The user's own folder, `~/.claude`. */
  readonly folder: string;
  /** The files that are in effect. The first wins. */
  readonly files: { path: string; isPersonal: boolean; values: Settings }[];

  constructor({ env, home, cwd, warn }: UserPlace) {
    this.folder = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
    const personal = join(this.folder, "settings.json");
    const paths = new Set([
      ...[mainCheckout(cwd), foldersUpToRepository(cwd).at(-1), cwd]
        .filter((folder) => folder && (folder === cwd || folder !== home))
        .map((folder) => join(folder as string, ".claude", "settings.local.json")),
      join(cwd, ".claude", "settings.json"),
      personal,
    ]);
    this.files = [...paths].flatMap((path) => {
      const values = readInEffect(path, warn);
      return values ? { path, isPersonal: path === personal, values } : [];
    });
  }

  /** The value that wins, and where it stands. `texts` are looked for in that file, to find the line. */
  find<T>(
    read: (values: Settings) => T | undefined,
    ...texts: string[]
  ): { value: T; origin: Origin } | null {
    const file = this.files.find(({ values }) => read(values) !== undefined);
    return file ? { value: read(file.values) as T, origin: originIn(file.path, ...texts) } : null;
  }

  /** For the replica. The project's files become one, since some may lie in another checkout. */
  listingFiles(cwd: string, more: { model: string | undefined; deniesSkills: boolean }): SettingsFile[] {
    const merge = (isPersonal: boolean): Record<string, unknown> => {
      const layers = this.files
        .flatMap((file) => (file.isPersonal === isPersonal ? file.values : []))
        .reverse();
      const deny = layers
        .flatMap(({ permissions }) => permissions.deny)
        .filter((rule) => /^Skill\b/.test(String(rule)));
      return {
        ...pick(Object.assign({}, ...layers), LISTING_FIELDS),
        skillOverrides: Object.assign({}, ...layers.map((layer) => layer.skillOverrides)),
        env: pick(Object.assign({}, ...layers.map(({ env }) => env)), LISTING_VARIABLES),
        permissions: { deny: more.deniesSkills ? ["Skill"] : deny },
      };
    };
    return [
      { path: join(this.folder, "settings.json"), values: merge(true) },
      {
        path: join(cwd, ".claude", "settings.local.json"),
        values: { ...merge(false), ...(more.model && { model: more.model }) },
      },
    ];
  }
}

/** One mistake makes Claude Code pass over the whole file. */
function readInEffect(path: string, warn: UserPlace["warn"]): Settings | null {
  const values = orFileError(() => readSettings(path));
  if (Object.keys(values).length === 0) return null;
  const [notJson, { data, error }] = [
    values instanceof FileError ? values.diagnostic : findStrictJsonError(path),
    settings.safeParse(values),
  ];
  const [issue] = error?.issues ?? [];
  const problem = notJson
    ? formatDiagnostic(notJson)
    : issue &&
      `${displayPath(path)}: ${issue.path.join(".")} has a value that it does not take. ${issue.message}.`;
  if (problem) warn?.(`Claude Code passes over all the settings of a file. ${problem}`);
  return problem ? null : (data as Settings);
}
