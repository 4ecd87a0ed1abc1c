import { z } from "zod";
import { tryParseJson } from "../../util/objects.js";

const catalog = z.object({
  models: z.array(z.object({ slug: z.string(), priority: z.number(), visibility: z.string() })),
});

/** From the output of `codex debug models`. An account has its own list, and Codex takes the first that it offers. */
export function defaultModelIn(printed: string): string | undefined {
  const [json = ""] = printed.split("\n");
  const { models = [] } = catalog.safeParse(tryParseJson(json)).data ?? {};
  return models.filter(({ visibility }) => visibility === "list").sort((a, b) => a.priority - b.priority)[0]
    ?.slug;
}
