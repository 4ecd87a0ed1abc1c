import { posix } from "node:path";
import { parseCommands } from "./commands.js";

const PRINTS_ALL = /^(?:cat|nl|less|more|bat|type|Get-Content|gc)$/i;
const HEAD_LINES = 10;

/** A file, or a pattern of files, and how many of its first lines are asked for. */
export interface FileRead {
  path: string;
  lines: number;
}

/** What a command line that starts in `folder` asks to have printed, and the folder that it ends in. */
export function printedFiles(line: string, folder: string): { readings: FileRead[]; folder: string } {
  let here = folder;
  const pathOf = (word: string): string => posix.resolve(here, word.replaceAll("\\", "/"));
  const readings = parseCommands(line).flatMap(({ words: [path = "", ...args], file, isPiped }) => {
    const program = posix.basename(path);
    if (/^(?:cd|pushd|Set-Location)$/i.test(program)) here = pathOf(args.at(-1) ?? "/");
    // What goes into a pipe or a file is not shown to the model.
    const lines = isPiped || file !== null ? 0 : linesPrinted(program, args.join(" "));
    return lines > 0 ? args.map((word) => ({ path: pathOf(word), lines })) : [];
  });
  return { readings, folder: here };
}

function linesPrinted(program: string, args: string): number {
  if (PRINTS_ALL.test(program))
    return Number(/-(?:TotalCount|First|Head) (\d+)/i.exec(args)?.[1] ?? Infinity);
  if (program === "sed") return Number(/^-n 1,(\d+|\$)p /.exec(args)?.[1]?.replace("$", "Infinity") ?? 0);
  if (program !== "head" || /(?:^| )-c/.test(args)) return 0;
  return Number(/(?:^| )-(?:n ?)?(\d+)/.exec(args)?.[1] ?? HEAD_LINES);
}
