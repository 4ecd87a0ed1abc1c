import { expect, test } from "vitest";
import { casesIn, EXPORT, layout, ROWS } from "../support/exported-cases.js";

test("skill-creator's format goes to standard output or a file, and replaces nothing unasked", async () => {
  const place = layout("skills", { "taken.json": "mine" });
  expect(JSON.parse((await place.run(EXPORT)).stdout)).toEqual(ROWS);
  expect((await place.run([...EXPORT, "--to", "taken.json"])).exitCode).toBe(2);
  expect(place.read("taken.json")).toBe("mine");
  await place.run([...EXPORT, "--to", "taken.json", "--force"]);
  expect(await casesIn(place, "--cases", "taken.json")).toEqual(await casesIn(place));
});
