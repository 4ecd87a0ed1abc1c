// A user's program, compiled strictly against the installed package.
import {
  type Brief,
  type DraftBrief,
  type EvaluateOptions,
  evaluate,
  InputError,
  type OptimizeOptions,
  type OptimizeResult,
  optimize,
  type Score,
  scoreCalls,
  splitCases,
  type TrialRequest,
  type TriggerCase,
} from "triggerfit";

const topics = [
  "monday",
  "guests",
  "camping",
  "winter",
  "children",
  "picnic",
  "market",
  "lunch",
  "travel",
  "gifts",
];
const cases: TriggerCase[] = topics.flatMap((topic) => [
  { query: `sourdough ${topic}`, shouldTrigger: true },
  { query: `plumbing ${topic}`, shouldTrigger: false },
]);
const skill = { name: "baking", description: "Helps with bread.", body: "Bakes sourdough." };
const agent = async ({ query, skills }: TrialRequest): Promise<string[]> =>
  skills.filter(({ description }) => description.includes(query.split(" ")[0])).map(({ name }) => name);
const proposer = (brief: Brief): string[] => (brief.round === 1 ? ["Bakes sourdough loaves."] : []);

const result: OptimizeResult = await optimize({ skill, cases, agent, proposer, rounds: 5, runs: 3, seed: 1 });
const after = await evaluate({ skill: { ...skill, description: result.best.description }, cases, agent });
const score: Score | null = after.skills[0].score;
const { train, validation, test } = splitCases(cases, { seed: 1 });
const call = { tool: "bake", arguments: { loaf: "rye" } };
const calls = scoreCalls({
  tools: [{ name: "bake", required: ["loaf"] }],
  cases: [{ query: "rye", expect: call }],
  recorded: [{ query: "rye", calls: [call] }],
});
// @ts-expect-error The types are not `any`.
const refusal = await evaluate({ skill, cases, agent, runs: "3" }).catch((error: unknown) => error);

// What a program could do with the types of the first release.
const logged = (inner: EvaluateOptions["agent"]) => (request: TrialRequest) => inner(request);
const propose = (options: OptimizeOptions, brief: Brief) => options.proposer(brief);
const once: typeof evaluate = (options) => evaluate({ ...options, runs: 1 });
await once({ skill, cases, agent: logged(agent) });
export type Proposed = ReturnType<typeof propose>;

// Only a brief for train cases can hold a description.
declare const common: Pick<DraftBrief, "name" | "body" | "siblings" | "positives" | "negatives" | "drafted">;
export const probing = (): DraftBrief => ({ ...common, purpose: "train", description: "A text." });
// @ts-expect-error
export const blind = (): DraftBrief => ({ ...common, purpose: "validation", description: "A text." });

const size = train.length + validation.length + test.length;
console.log(
  [
    result.verdict,
    score?.f1,
    size,
    calls.selection?.value,
    refusal instanceof InputError && refusal.name,
  ].join(" "),
);
