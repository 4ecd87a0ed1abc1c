// Runs one trial through `claude plugin eval`, which provides the sandbox, graders, judge and mocks.
// Each trial is a separate process. So the arms can alternate, and a stop loses only the trials in flight.
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Harness, type SessionOverrides } from "../../agents/harness/harness.js";
import { writeEntries } from "../../agents/harness/staging.js";
import { isInside } from "../../files/fs/paths.js";
import type { FileEntries } from "../../files/fs/read-folder.js";
import { readUtf8 } from "../../files/fs/text-file.js";
import { inPrivateFolder } from "../../io/process/private-folder.js";
import { tryParseJson } from "../../util/objects.js";
import { EVALS_FOLDER } from "./trial-files.js";

/** A task costs too much to lose to one refused request, so Claude Code may retry. */
const RETRIES = "4";

const trial = z.object({
  costUsd: z.number().nonnegative(),
  judgeCostUsd: z.number().default(0),
  error: z.string().nullish(),
  tracePath: z.string().nullish(),
  skippedPaidGraders: z.boolean().optional(),
  aborted: z.object({ tool: z.string(), reason: z.string() }).nullish(),
  graders: z.array(z.object({ name: z.string(), passed: z.boolean(), explanation: z.string().default("") })),
});
const aggregate = z.object({ cases: z.tuple([z.object({ arms: z.object({ with: z.tuple([trial]) }) })]) });

export interface PluginEvalRequest {
  entries: FileEntries;
  model: string | undefined;
  judgeModel: string | undefined;
  grants: readonly string[];
  scaffold: boolean;
  server?: SessionOverrides["server"];
}

export type PluginEvalOutput = z.infer<typeof trial> & { trace: string };

/** Returns an Error if Claude Code did not start the trial. */
export function runPluginEval(
  { adapter, options }: Harness,
  request: PluginEvalRequest,
  signal: AbortSignal,
): Promise<PluginEvalOutput | Error> {
  const { entries, model, judgeModel, grants, scaffold, server } = request;
  const launch: typeof adapter.launch = (stage) => {
    const usual = adapter.launch(stage);
    return { ...usual, env: { ...usual.env, CLAUDE_CODE_MAX_RETRIES: RETRIES } };
  };
  const harness = new Harness({ ...adapter, launch }, options);
  return inPrivateFolder(async (root) => {
    const [plugin, out] = [join(root, "plugin"), join(root, "out")];
    await writeEntries(plugin, entries);
    const args = [
      // Without this, it uploads its report.
      ...["plugin", "eval", plugin, "--no-publish"],
      // Its own baseline arm would remove the MCP tools with the skills, so we build both arms.
      ...["--ablation", "none", "--runs", "1", "--trust-plugin", "--keep-temp"],
      ...["--eval-dir", EVALS_FOLDER, "--output-dir", out, "--json", join(out, "result.json")],
      scaffold ? "--scaffold" : "--no-scaffold",
      ...(model ? [`--model=${model}`] : []),
      ...(judgeModel ? [`--judge-model=${judgeModel}`] : []),
      ...(grants.length > 0 ? ["--allow-tools", ...grants] : []),
    ];
    const exit = await harness
      .run(root, server ? { server } : {}, args, "", { onLine: () => {}, until: [signal] })
      .finally(() => restorePermissions(root));
    signal.throwIfAborted();
    const readIfInside = (path: string | null | undefined): string =>
      path && isInside(root, path) && existsSync(path) ? readUtf8(path) : "";
    const [output] =
      aggregate.safeParse(tryParseJson(readIfInside(join(out, "aggregate-result.json")))).data?.cases[0].arms
        .with ?? [];
    if (output) return { ...output, trace: readIfInside(output.tracePath) };
    return harness.earlyEnd({ ...exit, stderrTail: exit.stderrTail.replaceAll(`${plugin}/`, "") });
  });
}

/** `claude plugin eval` removes all permissions from the folders that it keeps, which would stop us deleting them. */
function restorePermissions(folder: string): void {
  try {
    chmodSync(folder, 0o700);
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory()) restorePermissions(join(folder, entry.name));
  } catch {
    // A later run removes what cannot be opened here.
  }
}
