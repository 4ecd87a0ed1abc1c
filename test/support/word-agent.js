import { json } from "node:stream/consumers";

const { query, skills } = await json(process.stdin);
const loaded = skills.filter(({ description }) =>
  query.split(" ").some((word) => description.includes(word)),
);
console.log(JSON.stringify({ loaded: loaded.map(({ name }) => name) }));
