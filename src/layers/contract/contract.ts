// Do the facts in SKILL.md still match the world?
import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import type { ContractCheck, ContractResult, Skip } from "../../core/layer-documents.js";
import { NO_AGENT } from "../../core/provider-names.js";
import type { Redact } from "../../core/secrets.js";
import { oneLine, shortened } from "../../core/text.js";
import { isFolder, portablePath } from "../../files/paths.js";
import { entriesOf } from "../../files/survey.js";
import { filesOf, nothingFound, readEach, type Selection } from "../finder.js";
import { finishCheck, type PreparedCheck } from "../run.js";
import { readDeclared } from "./declared.js";
import { runRequests, type Surroundings } from "./requests.js";
import { runScript } from "./script.js";

const DECLARED = /\.(?:ya?ml|json)$/;
/** What lies beside a contract and is none: its schema, its notes, an editor's copy. */
const BESIDE = /\.schema\.\w+$|\.(?:md|txt|log|bak|orig|swp)$|~$/i;

const NAMED_ALIKE = /^(?:.*\.)?contracts?(?:[-_.].*)?$/i;
const LONGEST_DETAIL = 300;

interface ContractOptions extends Omit<Surroundings, "signal"> {
  concurrency: number;
  failOnSkip: boolean;
  redact: Redact;
}

export function prepareContracts(
  selection: Selection,
  { concurrency, failOnSkip, redact, ...around }: ContractOptions,
): PreparedCheck {
  const { found, skipped } = filesOf(selection, "contract", (path) => !BESIDE.test(basename(path)));
  skipped.unshift(...findIgnoredContracts(selection, found));
  if (found.length === 0)
    throw nothingFound(selection, "contracts", "a contract.yaml or a script such as contract.sh", skipped);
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
            detail: shortened(oneLine(redact(detail).slice(0, 100 * LONGEST_DETAIL)), LONGEST_DETAIL),
          }),
        );
      });
      const checks = byFile.flat();
      const counts = { pass: 0, fail: 0, skip: 0, "expected-failure": 0 };
      for (const { status } of checks) counts[status]++;
      const header = finishCheck(run, {
        anyScored: checks.length > counts.skip,
        hasTooManyUnscored: false,
        failed:
          counts.fail > 0 || (failOnSkip && (counts.skip > 0 || skipped.some(({ skill }) => skill === null))),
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

/** Files that lie where a contract would, and look like one. */
function findIgnoredContracts(
  { finder, cases, skills }: Selection,
  found: readonly { path: string }[],
): Skip[] {
  const run = new Set(found.map(({ path }) => path));
  return skills
    .flatMap((skill) => [cases.ownFolderOf(skill), join(dirname(skill.path), "evals")])
    .filter(isFolder)
    .flatMap((folder) => entriesOf(folder, () => {}).map(({ name }) => join(folder, name)))
    .filter(
      (path) => NAMED_ALIKE.test(basename(path)) && !BESIDE.test(path) && !isFolder(path) && !run.has(path),
    )
    .map((path) => ({
      skill: null,
      name: portablePath(finder.dir, path),
      reason: 'it is ignored by git, a broken link, or not named "contract.*"',
    }));
}
