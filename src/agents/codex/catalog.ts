import { readFileSync } from "node:fs";
import { z } from "zod";
import { tryParseJson } from "../../util/objects.js";

const catalog = z.object({
  models: z.array(z.object({ slug: z.string(), priority: z.number(), visibility: z.string() })),
});

/** From the JSON of `codex debug models`. An account has its own list, and Codex takes the first that it offers. */
export function defaultModelIn(json = ""): string | undefined {
  const { models = [] } = catalog.safeParse(tryParseJson(json)).data ?? {};
  return models.filter(({ visibility }) => visibility === "list").sort((a, b) => a.priority - b.priority)[0]
    ?.slug;
}

/** The same JSON, as Codex last saved it. It makes do without, and so do we. */
export function readStoredCatalog(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
