import type { ContractResult } from "../../../core/schema/check-documents.js";
import { plural } from "../../../util/text.js";
import type { ReportContent } from "../report.js";
import { CHECK_STATUSES, sortFailuresFirst } from "../statuses.js";
import { buildCheckVerdict } from "../verdicts/check.js";
import { buildCheckContent, formatSubject } from "./check.js";

export function buildContractContent(document: ContractResult): ReportContent {
  const { checks, counts } = document;
  const made = sortFailuresFirst(checks.filter(({ status }) => status !== "skip"));
  const subject = formatSubject(checks.map(({ skill }) => skill));
  const expectedFailures =
    counts["expected-failure"] > 0 ? `, and ${counts["expected-failure"]} failed as expected` : "";
  const rows = made.map(({ skill, name, status, detail }) => ({
    cells: [status.replace("-", " "), `${skill === subject ? "" : `${skill}: `}${name}`, detail],
    tone: CHECK_STATUSES[status].tone,
  }));
  return buildCheckContent(document, {
    subject,
    verdict: buildCheckVerdict(
      document,
      `Of ${plural(made.length, "check")} made, ${counts.pass} passed, ${counts.fail} failed${expectedFailures}.`,
    ),
    tables: [{ title: "Checks", head: ["Result", "Check", "Detail"], rows }],
    tests: made.map(({ skill, name, status, detail }) => ({
      suite: skill,
      name,
      status: CHECK_STATUSES[status].testStatus,
      message: status === "expected-failure" ? `expected failure: ${detail}` : detail,
    })),
  });
}
