import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { CONVERSATION_PROGRAMS } from "#src/core/cases/imported.js";
import { find } from "../../support/find-candidates.js";
import { filesUnder } from "../../support/project.js";
import { PLANTED_KEY, REAL_CANDIDATES, realConversations } from "../../support/real-conversations.js";
import { HAS_TERMINAL } from "../../support/terminal.js";

test.runIf(HAS_TERMINAL).each(CONVERSATION_PROGRAMS)(
  "the transcripts that %s writes give the right candidates, and not the key in them",
  async (program) => {
    const place = await realConversations(program);
    // The program's own copies are the project's skills. Two more of the same names would be namesakes.
    for (const name of ["baking", "soups"]) rmSync(place.path(`skills/${name}`), { recursive: true });
    const before = filesUnder(place.home);
    expect(JSON.stringify(before)).toContain(PLANTED_KEY);

    const found = await find(place);
    expect(found.rows).toEqual(REAL_CANDIDATES);
    expect(found).toMatchObject({
      warnings: [],
      skipped: { brokenLines: 0, unknownRows: 0, longRequests: 0 },
    });
    expect(found.read.filter(({ conversations }) => conversations > 0)).toMatchObject([
      { from: program, conversations: 2 },
    ]);
    expect(JSON.stringify(found)).not.toContain(PLANTED_KEY);
    expect(filesUnder(place.home)).toEqual(before);

    const { folder } = found.read.find(({ from }) => from === program);
    expect((await find(place, { path: folder })).candidates).toEqual(found.candidates);
    expect(await find(place, { projectRoot: place.path("skills") })).toMatchObject({
      rows: [],
      otherProjects: 2,
    });

    const { run, json, dir } = place.plain;
    const printed = [await run(["cases", "import", "--verbose"]), await run(["cases", "import", "--json"])];
    expect(JSON.parse(printed[1].stdout).candidates).toEqual(found.candidates);
    const { waiting } = await json(["cases", "review", "--list"]);
    const accepted = await json(["cases", "review", ...waiting.flatMap(({ id }) => ["--accept", id])]);
    expect(accepted.reviewed).toHaveLength(REAL_CANDIDATES.length);
    const everything = JSON.stringify([
      printed.map(({ stdout, stderr }) => stdout + stderr),
      accepted,
      filesUnder(dir),
    ]);
    expect(everything).toContain("why does [key] not work");
    expect(everything).not.toContain("planted");
  },
);
