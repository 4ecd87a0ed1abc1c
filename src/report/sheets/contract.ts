import type { ContractResult } from "../../core/layer-documents.js";
import { plural } from "../../core/text.js";
import { failuresFirst, RESULTS, type Sheet, subjectOf, verdictWith } from "./parts.js";

export function contractSheet(document: ContractResult): Sheet {
  const { checks, counts } = document;
  const made = failuresFirst(checks.filter(({ status }) => status !== "skip"));
  const subject = subjectOf(checks.map(({ skill }) => skill));
  const expected =
    counts["expected-failure"] > 0 ? `, and ${counts["expected-failure"]} failed as expected` : "";
  const rows = made.map(({ skill, name, status, detail }) => ({
    cells: [status.replace("-", " "), `${skill === subject ? "" : `${skill}: `}${name}`, detail],
    tone: RESULTS[status].tone,
  }));
  return {
    subject,
    verdict: verdictWith(
      document,
      `Of ${plural(made.length, "check")} made, ${counts.pass} passed, ${counts.fail} failed${expected}.`,
    ),
    tables: [{ title: "Checks", head: ["Result", "Check", "Detail"], rows }],
    tests: made.map(({ skill, name, status, detail }) => ({
      suite: skill,
      name,
      fault: RESULTS[status].fault,
      message: status === "expected-failure" ? `expected failure: ${detail}` : detail,
    })),
  };
}
