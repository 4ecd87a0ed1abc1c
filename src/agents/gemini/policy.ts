// What Gemini CLI's model may do in a trial. These rules win over the program's own, in each of its modes.
import { stringify } from "smol-toml";
import { WINDOWS } from "../../processes/tree.js";
import { readOnlyPattern } from "../shell/read-only.js";

const LOOKING_TOOLS = [
  ...["activate_skill", "list_directory", "read_file", "read_many_files", "grep_search", "glob"],
  ...["google_web_search", "get_internal_docs", "update_topic", "write_todos"],
  ...["list_background_processes", "read_background_output"],
];
/** A model that has no tool for the work would turn to a skill sooner than in a user's session. */
const OFFERED_IN_VAIN = ["write_file", "replace", "run_shell_command", "web_fetch"];

/** Subagents are not among the tools, since what they load is not reported. */
export function policyFor(project: string): string {
  const shell = {
    toolName: "run_shell_command",
    // It puts a zero byte on each side of a call's own field.
    argsPattern: `\\x00"command":"${readOnlyPattern(project)}"\\x00`,
    allowRedirection: true,
  };
  const allowed = [
    { toolName: LOOKING_TOOLS },
    // A tool stays on offer if any call of it might be allowed.
    { toolName: OFFERED_IN_VAIN, argsPattern: "^never$" },
    ...(WINDOWS ? [] : [shell]),
  ];
  return stringify({
    rule: [
      ...allowed.map((rule) => ({ ...rule, decision: "allow", priority: 999 })),
      { toolName: "*", decision: "deny", priority: 998 },
    ],
  });
}
