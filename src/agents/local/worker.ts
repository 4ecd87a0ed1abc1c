// A thread of the embedder. It is given the model's files, and answers texts in the order that they came.
import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../core/errors.js";
import { loadInference } from "./inference.js";

export type Reply = "ready" | { vector: Float32Array } | { error: string };

const port = parentPort as MessagePort;
const send = (reply: Reply): void => port.postMessage(reply);

const embed = await loadInference(workerData);
send("ready");
for await (const [text] of on(port, "message")) {
  try {
    send({ vector: await embed(text) });
  } catch (error) {
    send({ error: messageOf(error) });
  }
}
