import { expect, test } from "vitest";
import { CONVERSATION_PROGRAMS } from "#src/core/cases/imported.js";
import { find } from "../../support/find-candidates.js";
import { filesUnder } from "../../support/project.js";
import { PLANTED_KEY, REAL_CANDIDATES, realConversations } from "../../support/real-conversations.js";

// The pseudo-terminal comes from util-linux.
test.runIf(process.platform === "linux").each(CONVERSATION_PROGRAMS)(
  "the transcripts that %s writes give the right candidates, and not the key in them",
  async (program) => {
    const place = await realConversations(program);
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
  },
);
