// `npm run schema` runs this, and then formats the file.
import { writeFileSync } from "node:fs";
import { jsonSchema, SCHEMA_FILE } from "./json-schema.js";

writeFileSync(SCHEMA_FILE, JSON.stringify(jsonSchema()));
