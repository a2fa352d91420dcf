// One copy serves `import` and `require`, so they share their memory and their classes.
import unknot from "./index.cjs";

export const {
  blame,
  check,
  checkFolder,
  convert,
  CycleError,
  diff,
  explain,
  extract,
  fix,
  info,
  Graph,
  render,
  sort,
  toposort,
} = unknot;
