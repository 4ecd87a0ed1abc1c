// A plugin that runs inside OpenCode. It guards the tools, since OpenCode has no sandbox, and
// prints a reply while the model writes it, which OpenCode's own output does not.
import { WINDOWS } from "../../io/process/tree.js";
import { readOnlyPattern } from "../shell/read-only.js";

export const READ_ONLY_TOOLS = ["skill", "read", "glob", "grep", "list", "todowrite"];

export function pluginFor(project: string): string {
  const readOnly = WINDOWS ? "(?!)" : readOnlyPattern(project).source;
  return `
const LOOKING_TOOLS = ${JSON.stringify([...READ_ONLY_TOOLS, "invalid"])};
const READ_ONLY = new RegExp(${JSON.stringify(readOnly)});
const print = (event) => void process.stdout.write(JSON.stringify(event) + "\\n");

export const Trial = async () => ({
  async config(config) {
    config.permission.bash = "allow";
    print({ type: "plugin" });
  },
  async "tool.execute.before"({ tool }, { args }) {
    if (LOOKING_TOOLS.includes(tool) || (tool === "bash" && READ_ONLY.test(args.command))) return;
    throw new Error("The user rejected permission to use this specific tool call.");
  },
  async event({ event }) {
    if (event.type.startsWith("message.part.")) print(event);
  },
});
`;
}
