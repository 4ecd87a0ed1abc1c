// The command lines that a program without a sandbox may run: those that only look around its folder.
// It lists what is allowed, so whatever it does not know is refused. RE2 and JavaScript must read it alike.

/** No option of these writes, starts a program or follows a link. */
const HARMLESS = "ls|pwd|cat|nl|head|tail|wc|grep|stat|du|echo|which|true";
/** These have options that do, so each has a list of those that do not. */
const WITH_OPTIONS: Record<string, string> = {
  find: "-(?:i?name|i?path|type|maxdepth|mindepth|not|o|a|print|prune|size|empty)",
  rg: "-[a-yA-KM-Z0-9]+|--(?:files|hidden|no-ignore|glob|type|line-number|ignore-case|no-heading|max-count)",
  "git (?:status|log|diff|show|ls-files)":
    "--|-[0-9]+|-[nsbp]|-sb|--(?:short|branch|porcelain|oneline|stat|name-only|name-status|cached|staged|all)",
};

/** Dots never stand together or before a wildcard, so no path leads upwards. */
const undotted = (first: string, rest: string, wild = ""): string =>
  `(?:\\.|(?:\\.?[${first}]|\\./${wild && `|[${wild}]`})(?:\\.?[${rest}]${wild && `|[${wild}]`})*)`;

/**
 * A pattern for the whole of such a line, as it stands in a JSON string, with paths that stay inside `project`.
 * It is written for a POSIX shell.
 */
export function readOnlyPattern(project: string): string {
  const inside = /^[\w./-]+$/.test(project) ? `${project.replaceAll(".", "\\.")}(?:/(?:\\.?[\\w/-])*)?|` : "";
  const text = `${inside}${undotted("\\w^(!", "\\w/:=,+ ^()|!-", "*?")}`;
  const wordWith = (wild: string): string =>
    `(?:${inside}${undotted("\\w", "\\w/:=,+-", wild)}|'(?:${text})'|\\\\"(?:${text})\\\\")`;
  // A wildcard could give a file whose name looks like an option.
  const word = wordWith("");
  const lines = "[0-9]+(?:,[0-9]+)?p";
  const programs = [
    `(?:${HARMLESS})(?: (?:${wordWith("*?")}|--?\\w[\\w=-]*))*`,
    `cd ${word}`,
    `sed -n (?:${lines}|'${lines}')(?: ${word})*`,
    ...Object.entries(WITH_OPTIONS).map(([program, options]) => `${program}(?: (?:${word}|${options}))*`),
  ];
  const command = `(?:${programs.join("|")})(?: 2>/dev/null| 2>&1)?`;
  return `${command}(?: ?(?:&&|\\|\\|?|;) ?${command})*`;
}
