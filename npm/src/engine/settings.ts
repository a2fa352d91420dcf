// What a model is checked against, and how far.
import type { Struct } from "./runtime.js";

/** In the order of `unknot_level`. */
export const LEVELS = [undefined, "structure", "operators", "types", "shapes"] as const;

export interface Settings {
  /** A tool, and after "@" its version. */
  target?: string;
  only?: NonNullable<(typeof LEVELS)[number]>;
  /** Shapes as text, by the name of their input. */
  inputs?: Readonly<Record<string, string>>;
  ignore?: readonly string[];
  /** Fingerprints. */
  baseline?: readonly string[];
}

/** As a `uk_js_settings`. */
export function settingsStruct({ target, only, inputs = {}, ignore = [], baseline = [] }: Settings): Struct {
  return { fields: [target, LEVELS.indexOf(only), Object.entries(inputs).flat(), ignore, baseline] };
}
