// Gemini CLI's rows do not name their project. Two files beside its transcripts do.
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { isFile } from "../../files/fs/paths.js";
import { readUtf8 } from "../../files/fs/text-file.js";
import { memoize } from "../../util/memoize.js";
import { tryParseJson } from "../../util/objects.js";

const registry = z.object({ projects: z.record(z.string(), z.unknown()) });

/** Gives a function from a transcript in tmp/<slug>/chats to the folder that Gemini CLI was started in. */
export function geminiProjects(): (transcript: string) => string | undefined {
  const registered = memoize((file: string) =>
    Object.entries(registry.safeParse(tryParseJson(textOf(file))).data?.projects ?? {}),
  );
  const rootOf = memoize(
    (folder: string) =>
      textOf(join(folder, ".project_root")) ||
      registered(join(folder, "../../projects.json")).find(([, slug]) => slug === basename(folder))?.[0],
  );
  return (transcript) => rootOf(dirname(dirname(transcript)));
}

function textOf(path: string): string {
  try {
    return isFile(path) ? readUtf8(path, 10).trim() : "";
  } catch {
    return "";
  }
}
