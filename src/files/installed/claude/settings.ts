// Claude Code's settings files, as far as they decide what it lists.
import { join } from "node:path";
import { z } from "zod";
import { FileError, formatDiagnostic, type Origin, orFileError } from "../../../core/diagnostics.js";
import { skillOverrides } from "../../../core/skills/installed.js";
import type { SettingsFile } from "../../../core/skills/replica.js";
import { pick } from "../../../util/objects.js";
import { findStrictJsonError } from "../../data/json.js";
import { displayPath, foldersUpToRepository } from "../../fs/paths.js";
import type { UserPlace } from "../set-up.js";
import { originIn, readSettings } from "../settings.js";

/** Either of these makes it list none of the user's skills. */
export const NO_SKILLS_VARIABLES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
const LISTING_VARIABLES = [
  ...NO_SKILLS_VARIABLES,
  ...["SLASH_COMMAND_TOOL_CHAR_BUDGET", "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "ANTHROPIC_MODEL"],
];
const LISTING_FIELDS = [
  ...["model", "skillOverrides", "disableBundledSkills"],
  ...["skillListingBudgetFraction", "skillListingMaxDescChars"],
];

const settings = z.looseObject({
  model: z.string().optional(),
  skillOverrides: skillOverrides.default({}),
  enabledPlugins: z.record(z.string(), z.unknown()).catch({}),
  extraKnownMarketplaces: z.record(z.string(), z.unknown()).catch({}),
  env: z.record(z.string(), z.unknown()).catch({}),
  permissions: z.object({ deny: z.array(z.unknown()) }).catch({ deny: [] }),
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
      join(foldersUpToRepository(cwd).at(-1) as string, ".claude", "settings.local.json"),
      join(cwd, ".claude", "settings.local.json"),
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

  /** For the replica. */
  get listingFields(): SettingsFile[] {
    return this.files.map(({ path, values }) => ({
      path,
      values: {
        ...pick(values, LISTING_FIELDS),
        env: pick(values.env, LISTING_VARIABLES),
        permissions: { deny: values.permissions.deny.filter((rule) => /^Skill\b/.test(String(rule))) },
      },
    }));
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
