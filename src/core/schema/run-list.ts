// The fields of `runs`. Fields may be added, never removed.
import { z } from "zod";
import { provider } from "./common.js";
import { runHeader } from "./documents.js";

const listedRun = z
  .object({
    id: runHeader.shape.id,
    startedAt: z.string().nullable().describe("Null, like the fields below, if the run cannot be read."),
    command: z.string().nullable(),
    skills: z.array(z.string()),
    agent: provider.nullable(),
    status: z
      .enum([...runHeader.shape.status.options, "running", "stopped", "unreadable"])
      .describe("`stopped` is a run that was killed before it had a result. `resume` goes on with it."),
    verdict: z.string().nullable().describe("As its report words it. Null if it has no result."),
    costUsd: z.number().nullable().describe("Null if it is unknown."),
  })
  .meta({ id: "listedRun" });

export const runsFields = z.object({
  runs: z.array(listedRun).describe("The latest first. After --clear, those that are left."),
  cleared: z.array(listedRun).describe("Those that --clear has removed, or with --dry-run would remove."),
  dryRun: z.boolean(),
});

export type ListedRun = z.infer<typeof listedRun>;
export type RunsFields = z.infer<typeof runsFields>;
