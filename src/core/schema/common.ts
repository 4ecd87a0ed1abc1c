// The small parts that many schemas share.
import { z } from "zod";

export const STOP_CAUSES = ["errors", "interrupted", "budget", "usage-limit"] as const;

export const count = z.int().nonnegative();
export const provider = z.object({ name: z.string(), model: z.string().nullable() }).meta({ id: "provider" });
