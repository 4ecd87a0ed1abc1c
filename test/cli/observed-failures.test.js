import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { CASES, twoSkills } from "../support/two-skills.js";

/** What becomes of a positive whose one trial loaded nothing and has these fields. */
async function outcomesOf(forms) {
  const rows = forms.map((fields, index) => ({ query: `bread${index}`, loaded: [], ...fields }));
  const { json } = project({
    ...twoSkills,
    [CASES]: rows.map(({ query }) => ({ query, should_trigger: true })),
    "trials.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
  });
  const { skills } = await json(["eval", "--skill", "baking", "--observations", "trials.jsonl"]);
  const byQuery = new Map(skills[0].cases.map(({ query, outcome }) => [query, outcome]));
  return rows.map(({ query }, index) => [forms[index], byQuery.get(query)]);
}

test("a recorded trial that says that it failed is never scored", async () => {
  const forms = [
    ...[["timed out"], [{ code: 529 }], [null], {}, { message: "No" }, "No", true, 500].map((error) => ({
      error,
    })),
    { error: ["cut off"], loaded: ["baking"] },
    { loaded: null },
    { errors: ["No"] },
    { Error: "No" },
    { error_message: "No" },
    { exception: "TimeoutError" },
    { is_error: true },
    { isError: "true" },
    { failed: true },
    { timed_out: true },
    { timeout: true },
    { ok: false },
    { success: false },
    { status: "error" },
    { status: "TIMED_OUT" },
    { status: 529 },
    { subtype: "error_during_execution" },
    { exit_code: 1 },
  ];
  expect(await outcomesOf(forms)).toEqual(forms.map((form) => [form, "unscored"]));
});

test("one that says that it did not is scored", async () => {
  const forms = [
    ...[null, false, "", 0, []].map((error) => ({ error })),
    { errors: [] },
    { is_error: false },
    { timeout: 120 },
    { ok: true },
    { status: "completed" },
    { status: 200 },
    { exit_code: 0 },
    { exit_code: null },
    { pass: false },
  ];
  const endedAtLoad = { exit_code: 143, loaded: ["baking"] };
  expect(await outcomesOf([...forms, endedAtLoad])).toEqual([
    ...forms.map((form) => [form, "miss"]),
    [endedAtLoad, "correct"],
  ]);
});
