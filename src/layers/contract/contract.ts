// Do the facts in SKILL.md still match the world?
import { basename } from "node:path";
import pLimit from "p-limit";
import type { ContractCheck, ContractResult } from "../../core/layer-documents.js";
import { NO_AGENT } from "../../core/provider-names.js";
import type { Redact } from "../../core/secrets.js";
import { filesOf, nothingFound, readEach, type Selection } from "../finder.js";
import type { LayerWork } from "../run.js";
import { readDeclared } from "./declared.js";
import { runRequests, type Surroundings } from "./requests.js";
import { runScript } from "./script.js";

const DECLARED = /\.(?:ya?ml|json)$/;
/** What lies beside a contract and is none: its schema, its notes, an editor's copy. */
const BESIDE = /\.schema\.\w+$|\.(?:md|txt|log|bak|orig|swp)$|~$/i;

export interface ContractOptions extends Omit<Surroundings, "signal"> {
  concurrency: number;
  failOnSkip: boolean;
  redact: Redact;
}

export function contractWork(
  selection: Selection,
  { concurrency, failOnSkip, redact, ...around }: ContractOptions,
): LayerWork {
  const { found, skipped } = filesOf(selection, "contract", (path) => !BESIDE.test(basename(path)));
  if (found.length === 0)
    throw nothingFound(selection, "contract", "a contract.yaml or a script such as contract.sh", skipped);
  const contracts = readEach(found, (one) => ({
    ...one,
    declared: DECLARED.test(one.path) ? readDeclared(one.path) : null,
  }));
  return {
    agent: { name: NO_AGENT, model: null },
    plan: null,
    async perform(run): Promise<ContractResult> {
      const surroundings = { ...around, signal: run.stopper.signal };
      const byFile = await pLimit(concurrency).map(contracts, async ({ path, file, skill, declared }) => {
        const results = await (declared
          ? runRequests(declared, skill, surroundings)
          : runScript(path, skill, surroundings));
        return results.map(
          ({ name, status, detail }): ContractCheck => ({
            skill: skill.name,
            file,
            name: redact(name),
            status,
            detail: redact(detail),
          }),
        );
      });
      const checks = byFile.flat();
      const counts = { pass: 0, fail: 0, skip: 0, "expected-failure": 0 };
      for (const { status } of checks) counts[status]++;
      const header = run.finish({
        anyScored: checks.length > counts.skip,
        isSpoilt: false,
        failed: counts.fail > 0 || (failOnSkip && counts.skip > 0),
        skipped: [
          ...checks.flatMap(({ skill, name, status, detail }) =>
            status === "skip" ? { skill, name, reason: detail } : [],
          ),
          ...skipped,
        ],
      });
      return { ...header, kind: "contract", counts, checks };
    },
  };
}
