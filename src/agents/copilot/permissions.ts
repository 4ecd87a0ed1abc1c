// What Copilot CLI's model may do in a trial.
import { WINDOWS } from "../../io/process/tree.js";
import { readOnlyPattern } from "../shell/read-only.js";

/** Subagents are not among them, nor is `sql`, whose statements can name a file. */
const READ_ONLY_TOOLS = ["skill", "view", "grep", "rg", "glob", "fetch_copilot_cli_documentation"];
/** A model that has no tool for the work would turn to a skill sooner than in a user's session. */
const OFFERED_BUT_REFUSED = [
  ...["create", "edit", "apply_patch", "web_fetch"],
  ...["bash", "powershell"].flatMap((shell) => [shell, `read_${shell}`, `stop_${shell}`, `list_${shell}`]),
];

export const PERMISSION_FLAGS = [
  `--available-tools=${[...READ_ONLY_TOOLS, ...OFFERED_BUT_REFUSED].join()}`,
  // Left to itself, it takes `git log --output=FILE` for a command that only reads.
  ...["shell", "write", "url"].map((kind) => `--deny-tool=${kind}`),
  "--disable-builtin-mcps",
];

/** The script of a hook that allows the commands which only look around. If it does not run, all stay denied. */
export function shellGuardFor(project: string): string {
  return `
const { command, detach } = JSON.parse(require("node:fs").readFileSync(0, "utf8")).toolArgs;
if (!detach && new RegExp(${JSON.stringify(readOnlyPattern(project).source)}).test(command))
  console.log(JSON.stringify({ permissionDecision: "allow" }));
`;
}

export function hooksFor(shellGuard: string): object {
  const hook = { type: "command", matcher: "bash", exec: process.execPath, args: [shellGuard] };
  return WINDOWS ? {} : { preToolUse: [hook] };
}
