// What every view is given.
import type { Target } from "../../../npm/src/engine/engine.js";
import type { Client } from "../client.js";

export interface Context {
  client: Client;
  /** The tool whose hazards are looked for. Setting it checks the files again. */
  target: Target | undefined;
}

export const TOOLS: Record<Target, string> = { tensorflow: "TensorFlow", tensorrt: "TensorRT" };
