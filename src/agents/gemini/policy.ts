// What Gemini CLI's model may do in a trial. These rules win over the program's own, in each of its modes.
import { stringify } from "smol-toml";
import { WINDOWS } from "../../io/process/tree.js";
import { READ_ONLY_PROGRAMS } from "../shell/read-only.js";

/** Subagents are not among them, since what they load is not reported. */
const READ_ONLY_TOOLS = [
  ...["activate_skill", "list_directory", "read_file", "read_many_files", "grep_search", "glob"],
  ...["google_web_search", "get_internal_docs", "update_topic", "write_todos"],
  ...["list_background_processes", "read_background_output"],
];
/** A model that has no tool for the work would turn to a skill sooner than in a user's session. */
const OFFERED_BUT_REFUSED = ["write_file", "replace", "run_shell_command", "web_fetch"];

// A policy's pattern may not repeat a group, so a line has at most three commands, and git two options.
const GIT_OPTION =
  "(| -[0-9sb]+| -n [0-9]+| --(short|branch|porcelain|oneline|stat|name-only|cached|staged))";
const COMMAND = `((${READ_ONLY_PROGRAMS})(| [\\w ./:=,+*?'-]*)|git (status|log|diff|ls-files)${GIT_OPTION}${GIT_OPTION})(| 2>/dev/null)`;
const NEXT_COMMAND = `(| ?(&&|\\|\\|?|;) ?${COMMAND})`;
/** It puts a zero byte on each side of a call's own field. */
const FIELD = '\\x00"command":"';
const READ_ONLY_COMMAND = `${FIELD}${COMMAND}${NEXT_COMMAND}${NEXT_COMMAND}"\\x00`;
const LEAVES_FOLDER = `${FIELD}[^"]*([ '=]/|\\.['.*?]|-[\\w']*/)`;

const shell = (argsPattern: string): object => ({ toolName: "run_shell_command", argsPattern });

export const POLICY: string = stringify({
  rule: [
    { ...shell(LEAVES_FOLDER), decision: "deny", priority: 999 },
    ...[
      { toolName: READ_ONLY_TOOLS },
      // A tool stays on offer if any call of it might be allowed.
      { toolName: OFFERED_BUT_REFUSED, argsPattern: "^never$" },
      ...(WINDOWS ? [] : [{ ...shell(READ_ONLY_COMMAND), allowRedirection: true }]),
    ].map((rule) => ({ ...rule, decision: "allow", priority: 998 })),
    { toolName: "*", decision: "deny", priority: 997 },
  ],
});
