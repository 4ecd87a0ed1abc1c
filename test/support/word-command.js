import { json } from "node:stream/consumers";
import { wordAgent } from "./word-agent.js";

console.log(JSON.stringify({ loaded: wordAgent(await json(process.stdin)) }));
