// Heron Post's made-up API, for the contract to check. With --drift it has changed behind the skill's back.
import { createServer } from "node:http";
import { parseArgs } from "node:util";

const { values } = parseArgs({
  options: { port: { type: "string", default: "8787" }, drift: { type: "boolean" } },
});
const where = values.drift ? "location" : "place";
const PARCELS = {
  HP1234566: { status: "TR", eta: "2027-01-08", events: [{ time: "2027-01-05T09:40:00", [where]: "Leeds" }] },
  HP5509123: { status: "TR", eta: null, events: [] },
};

const server = createServer(({ url }, response) => {
  if (url === "/v1/pickup-points.csv")
    return response.end(`code,${values.drift ? "city" : "town"},opens,closes\nLDS-04,Leeds,08:00,20:00\n`);
  const parcel = PARCELS[/^\/v1\/parcels\/(HP\d+)$/.exec(url)?.[1]];
  response.writeHead(parcel ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(parcel ?? { error: "unknown number" }));
});
server.listen(Number(values.port), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
