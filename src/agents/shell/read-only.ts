// The command lines that a program without a sandbox may run: those that only look around its folder.
// It lists what is allowed, so whatever it does not know is refused.

/** No option of these writes or starts a program. */
export const READ_ONLY_PROGRAMS = "ls|pwd|cat|nl|head|tail|wc|grep|stat|du|echo|which|true";
/** These have options that do. The options below are harmless to each of them. */
const RESTRICTED_PROGRAMS = "find|rg|git (?:status|log|diff|show|ls-files)";
const SAFE_OPTIONS = [
  "-(?:[abcegilnpstuwABC0-9]{1,2}|o|-)",
  "-(?:i?name|i?path|type|maxdepth|mindepth|not|print|prune|empty)",
  "--(?:files|hidden|no-ignore|glob|type|short|branch|porcelain|oneline|stat|name-only|cached|staged|all)",
].join("|");

/** Dots never stand together or before a wildcard, so no path leads upwards. */
const withoutParentPath = (first: string, rest: string, wild: string): string =>
  `\\.|(?:\\.?[${first}]|\\./${wild})(?:\\.?[${rest}]${wild})*`;
const WILDCARDS = "|[*?]";

/** Matches such a line of POSIX shell, if its paths stay inside `project`. */
export function readOnlyPattern(project: string): RegExp {
  const inside = /^[\w./-]+$/.test(project) ? `${project.replaceAll(".", "\\.")}(?:/(?:\\.?[\\w/-])*)?|` : "";
  const bare = (wild: string): string => `${inside}${withoutParentPath("\\w", "\\w/:=,+-", wild)}`;
  const text = withoutParentPath("\\w^(!", "\\w/:=,+ ^()|!-", WILDCARDS);
  const quoted = `'(?:${text})'|"(?:${text})"`;
  const lines = "[0-9]+(?:,[0-9]+)?p";
  const programs = [
    `(?:${READ_ONLY_PROGRAMS})(?: (?:${bare(WILDCARDS)}|${quoted}|--?\\w[\\w=-]*))*`,
    // A wildcard could give a file whose name looks like an option.
    `(?:${RESTRICTED_PROGRAMS})(?: (?:${bare("")}|${quoted}|${SAFE_OPTIONS}))*`,
    `(?:cd|sed -n (?:${lines}|'${lines}')) (?:${bare("")})`,
  ];
  return new RegExp(`^(?:(?:${programs.join("|")})(?: 2>/dev/null| 2>&1)?(?: ?(?:&&|\\|\\|?|;) ?|$))+$`);
}
