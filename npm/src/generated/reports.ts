// Generated from src/ by `./dev generate`. Do not edit.
// docs/json.md says what the fields mean. Later releases may add fields, codes and kinds.

export type FindingCode = "unreadable" | "cycle" | "undefined-input" | "undefined-output" | "duplicate-definition" | "out-of-order" | "shadowed-name" | "duplicate-node-name" | "duplicate-function" | "recursive-function" | "undefined-function" | "missing-opset" | "malformed" | "malformed-input" | "invalid-name" | "control-before-data" | "frame-mismatch" | "dangling-colocation" | "external-data" | "byte-order-mark" | "domain-alias" | "ir-too-new" | "opset-too-new" | "unknown-op" | "missing-function" | "op-too-new" | "op-deprecated" | "opset-conflict" | "input-count" | "output-count" | "unknown-attribute" | "missing-attribute" | "attribute-type" | "attribute-value" | "tensor-size" | "untyped-io" | "type-not-allowed" | "type-mismatch" | "no-kernel" | "optimizer-fault" | "unknown-enum" | "output-port" | "variables" | "assets" | "no-signature" | "weights" | "unsupported-op" | "subgraph-signature" | "call-signature" | "stale-type" | "input-shape" | "input-name" | "input-type" | "input-value" | "shape-mismatch" | "invalid-constant" | "stale-shape" | "fixed-size" | "zeroed-tail" | "nan-constant" | "infinite-constant" | "negative-variance" | "quantization-scale" | "zero-divisor" | "zero-epsilon" | "float16-variance" | "js-io-type" | "js-size" | "js-external-data" | "cpu-fallback" | "gpu-feature" | "unknown-release" | "cannot-convert" | "grappler-split-hoist" | "grappler-concat-hoist" | "tensorrt-loop-growing-value" | "tensorrt-loop-dynamic-shape" | "tensorrt-loop-scan-length" | "tensorrt-sequence-op" | "tensorrt-branch-shapes" | "tensorrt-empty-outputs" | "tensorrt-limit";

export type Target = "onnx" | "onnxruntime" | "onnxruntime-node" | "onnxruntime-web" | "onnxruntime-web/webgpu" | "tensorflow" | "tensorrt" | "tfjs" | "transformers.js";

export type ModelFormat = "onnx" | "graphdef" | "metagraph" | "savedmodel" | "tfjs" | "edges" | "unknown";

export interface ScopeStep {
  kind: "meta_graph" | "function" | "subgraph" | "training";
  graph?: "initialization" | "algorithm";
  index: number;
  node_index?: number;
  tags?: string;
  name?: string;
  domain?: string;
  overload?: string;
  node?: string;
  attribute?: string;
}

export type Level = "structure" | "operators" | "types" | "shapes" | "values";

export type Order = "stable" | "levels" | "kahn";

export interface Feed {
  inputs: FedValue[];
  dims: FedValue[];
}

export interface FedValue {
  name: string;
  value: string;
}

export type Verdict = "ok" | "unsorted" | "invalid" | "unreadable";

export interface Stats {
  nodes: number;
  edges: number;
  graphs: number;
  loops: number;
}

export interface Counts {
  error: number;
  warning: number;
  note: number;
}

export interface Finding {
  number: number;
  code: FindingCode;
  severity: Severity;
  fixable: boolean;
  has_guess?: boolean;
  message: string;
  help: string;
  actions?: Action[];
  notes: string[];
  graph: string;
  scope: ScopeStep[];
  value?: string;
  nodes: string[];
  node_indices: number[];
  node_count: number;
  line?: number;
  sites: Site[];
  site_count: number;
  values?: Operand[];
  path?: PathStep[];
  path_length?: number;
  blocked?: number;
  count?: number;
  identical?: boolean;
  near_misses?: string[];
  fingerprint?: string;
  file?: string;
  cured_by?: string | null;
  guilty_edge_count?: number;
  causes?: string[];
}

export type Severity = "error" | "warning" | "note";

export interface Action {
  command: string;
  target?: string;
  provider?: string;
  guess?: FindingCode;
  opset?: number;
  with_feed?: boolean;
}

export interface Site {
  node?: string;
  op?: string;
  index?: number;
  source?: SourceLine;
  label: string;
  graph: string;
  scope: ScopeStep[];
}

export interface SourceLine {
  file: string;
  line: number;
  code: string;
}

export interface Operand {
  name: string;
  type: string;
  origin: string;
  node?: string;
  op?: string;
  index?: number;
  source?: SourceLine;
  graph: string;
  scope: ScopeStep[];
}

export interface PathStep {
  from: string;
  to: string;
  value: string;
  kind: "data" | "control" | "capture" | "loop-back" | "extra" | "call" | "elided";
  from_op: string;
  from_index: number;
  to_index: number;
  suspect?: boolean;
  source?: SourceLine;
  via?: Via;
  added?: boolean;
}

export interface Via {
  node?: string;
  op?: string;
  index?: number;
  source?: SourceLine;
  way: string;
  graph: string;
  scope: ScopeStep[];
}

export interface Change {
  kind: string;
  code?: FindingCode;
  graph: string;
  message: string;
  guess?: boolean;
  rounding?: boolean;
}

export interface Notice {
  severity: Severity;
  message: string;
}

export interface Report {
  schema: 1;
  command: "check";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: Verdict;
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
}

export interface Property {
  name: string;
  value: string;
}

export interface Terminal {
  name: string;
  type: string | null;
  shape: (number | string | null)[] | null;
  declared?: boolean;
  graph?: string;
  scope: ScopeStep[];
  signature?: string;
  has_default?: boolean;
  indexes?: number;
}

export interface Operator {
  op: string;
  domain: string;
  count: number;
}

export interface Weights {
  tensors: number;
  elements: number;
  bytes: number;
  types: WeightTotals[];
  side_files: string[];
}

export interface WeightTotals {
  type: string | null;
  tensors: number;
  elements: number;
  bytes: number;
}

export interface Runtime {
  target: string;
  provider: string;
  oldest: string | null;
  newest?: string;
  hindrance?: string;
  copies?: number;
  is_all_on_cpu?: boolean;
}

export interface Placement {
  provider: string;
  nodes: number;
  on_cpu: number;
  copies: number;
  fallbacks: Fallback[];
  device?: Device;
}

export interface Fallback {
  op: string;
  count: number;
  copies: number;
  reason: string;
  nodes: string[];
}

export interface Device {
  features: string[];
  largest_buffer: number;
  default_limit: number;
}

export interface Condition {
  condition: string;
  text?: string;
  node: string;
  op: string;
}

export interface ValueInfo {
  name: string;
  type: string | null;
  shape: (number | string | null)[] | null;
  declared?: boolean;
  graph?: string;
  scope: ScopeStep[];
  op?: string;
}

export interface Cost {
  input_bytes: number;
  output_bytes: number | null;
  peak_bytes: number;
  peak_node?: string;
  largest?: ValueInfo;
  largest_bytes: number;
  unmeasured_values: number;
  multiply_adds: number;
  operators: CostOperator[];
  uncounted_nodes: number;
  has_loops: boolean;
}

export interface CostOperator {
  op: string;
  multiply_adds: number;
}

export interface TensorInfo {
  name: string;
  type: string | null;
  shape: (number | string | null)[] | null;
  declared?: boolean;
  graph?: string;
  scope: ScopeStep[];
  unread?: string;
  elements: number;
  min: number | null;
  max: number | null;
  zeros: number;
  nans: number;
  infinities: number;
  overflow_in_float16: number;
  vanish_in_float16: number;
}

export interface ModelInfo {
  schema: 1;
  command: "info";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: "ok" | "unsorted" | "invalid";
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
  producer: string | null;
  versions: Property[];
  metadata: Property[];
  inputs: Terminal[];
  outputs: Terminal[];
  operators: Operator[];
  functions: number;
  weights: Weights;
  oldest_runtime: string | null;
  runtime_remark?: string;
  runtimes?: Runtime[];
  placement?: Placement;
  conditions: Condition[];
  values?: ValueInfo[];
  cost?: Cost;
  tensors?: TensorInfo[];
}

export interface UnreadableInfo {
  schema: 1;
  command: "info";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: "unreadable";
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
}

export type InfoReport = ModelInfo | UnreadableInfo;

export interface SortReport {
  schema: 1;
  command: "sort";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: Verdict;
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  changed?: boolean;
  change_count?: number;
  changes?: Change[];
  output?: string;
  side_files_to_bring?: string[];
  side_files_written?: string[];
  side_files_unverified?: string[];
  order?: string[];
  order_indices?: number[];
  notices?: Notice[];
}

export interface FixReport {
  schema: 1;
  command: "fix";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: Verdict;
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  changed: boolean;
  change_count: number;
  changes: Change[];
  output?: string;
  side_files_to_bring?: string[];
  side_files_written?: string[];
  side_files_unverified?: string[];
  notices?: Notice[];
}

export interface ConvertReport {
  schema: 1;
  command: "convert";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: Verdict;
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  changed?: boolean;
  change_count?: number;
  changes?: Change[];
  output?: string;
  side_files_to_bring?: string[];
  side_files_written?: string[];
  side_files_unverified?: string[];
  notices?: Notice[];
}

export interface ShownFinding {
  number: number;
  code: FindingCode;
  shown_as: number;
}

export interface Reentry {
  message: string;
  help: string;
  length: number;
  path: ReentryStep[];
}

export interface ReentryStep {
  from: string;
  to: string;
  value: string;
  kind: string;
}

export interface ExtractedInput {
  name: string;
  value: string;
}

export interface Alias {
  kind: string;
  name: string;
  original: string;
}

export interface Extracted {
  schema: 1;
  command: "extract";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: "ok" | "unsorted" | "invalid";
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  output?: string;
  side_files_to_bring?: string[];
  side_files_written?: string[];
  side_files_unverified?: string[];
  notices?: Notice[];
  finding?: ShownFinding;
  reentry?: Reentry;
  bytes: number;
  text: boolean;
  weights: boolean;
  anonymized: boolean;
  inputs: ExtractedInput[];
  outputs: string[];
  mapping?: Alias[];
}

export interface UnreadableExtract {
  schema: 1;
  command: "extract";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: "unreadable";
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
}

export type ExtractReport = Extracted | UnreadableExtract;

export interface DiffCounts {
  added_graphs: number;
  removed_graphs: number;
  added_nodes: number;
  removed_nodes: number;
  changed_nodes: number;
  added_edges: number;
  removed_edges: number;
  added_values: number;
  removed_values: number;
  changed_values: number;
  changed_versions: number;
}

export interface ComparedWeights {
  compared: number;
  differing: number;
  unread: number;
}

export interface GraphDiff {
  graph: string;
  scope: ScopeStep[];
  before_scope?: ScopeStep[];
  change: "changed" | "added" | "removed" | "reordered";
  counts: DiffCounts;
  added_nodes: DiffNode[];
  removed_nodes: DiffNode[];
  added_edges: Edge[];
  removed_edges: Edge[];
  added_values: DiffValue[];
  removed_values: DiffValue[];
  changed_nodes: ChangedNode[];
  changed_values: ChangedValue[];
  changed_versions: ChangedVersion[];
}

export interface DiffNode {
  name: string;
  op: string;
  index: number;
  before_index?: number;
  what?: string;
  attribute?: string;
  before?: string;
  after?: string;
  data?: DataDifference;
}

export interface DataDifference {
  elements: number;
  differing: number;
  first?: number;
  not_finite: number;
  largest_difference: number | null;
}

export interface Edge {
  from: string;
  to: string;
  value: string;
  kind: "data" | "control" | "capture" | "loop-back" | "extra" | "call";
  from_index?: number;
  to_index?: number;
}

export interface DiffValue {
  name: string;
  kind: string;
  index?: number;
  label?: string;
  type?: string;
  what?: string;
  attribute?: string;
  before?: string;
  after?: string;
  data?: DataDifference;
}

export interface ChangedNode {
  name: string;
  op: string;
  index: number;
  before_index: number;
  what: string;
  attribute?: string;
  before: string;
  after: string;
  data?: DataDifference;
}

export interface ChangedValue {
  name: string;
  kind: string;
  index?: number;
  label?: string;
  type?: string;
  what: string;
  attribute?: string;
  before: string;
  after: string;
  data?: DataDifference;
}

export interface ChangedVersion {
  name: string;
  before: string;
  after: string;
}

export interface Comparison {
  schema: 1;
  command: "diff";
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: "ok" | "unsorted" | "invalid";
  has_cycle?: boolean;
  summary: string;
  limit?: string;
  counts: DiffCounts;
  ignored?: number;
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
  before: string;
  after: string;
  result: string;
  weights?: ComparedWeights;
  graphs: GraphDiff[];
  graph_count: number;
  added_edges: string[][];
  removed_edges: string[][];
  not_compared: string;
}

export interface UnreadableDiff {
  schema: 1;
  command: "diff";
  file: string;
  format: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: "unreadable";
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  stats: Stats;
  counts: Counts;
  ignored?: number;
  findings: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
}

export type DiffReport = Comparison | UnreadableDiff;

export interface GuiltyEdge {
  from: string;
  to: string;
  value: string;
  kind: "data" | "control" | "capture" | "loop-back" | "extra" | "call";
  from_index?: number;
  to_index?: number;
  change: "removed" | "added";
  finding: number;
  graph: string;
  scope: ScopeStep[];
}

export interface StageFinding {
  number: number;
  code: FindingCode;
  severity: Severity;
  fixable: boolean;
  has_guess?: boolean;
  message: string;
  help: string;
  actions?: Action[];
  notes: string[];
  graph: string;
  scope: ScopeStep[];
  value?: string;
  nodes: string[];
  node_indices: number[];
  node_count: number;
  line?: number;
  sites: Site[];
  site_count: number;
  values?: Operand[];
  path?: PathStep[];
  path_length?: number;
  blocked?: number;
  count?: number;
  identical?: boolean;
  near_misses?: string[];
  fingerprint?: string;
  file: string;
  cured_by: string | null;
  guilty_edge_count?: number;
  causes?: string[];
}

export interface Stage {
  file: string;
  index: number;
  run: number;
  label: string;
  pass?: string;
  iteration?: number;
  changes?: DiffCounts;
  status: "sound" | "inherited" | "broke" | "broken" | "cured" | "unreadable";
  message?: string;
  nodes: number;
  errors: number;
  new_errors: number;
  cured_errors: number;
  codes: FindingCode[];
  set_aside?: FindingCode[];
}

export interface NewFinding {
  number: number;
  code: FindingCode;
  severity: Severity;
  fixable: boolean;
  has_guess?: boolean;
  message: string;
  help: string;
  actions?: Action[];
  notes: string[];
  graph: string;
  scope: ScopeStep[];
  value?: string;
  nodes: string[];
  node_indices: number[];
  node_count: number;
  line?: number;
  sites: Site[];
  site_count: number;
  values?: Operand[];
  path?: PathStep[];
  path_length?: number;
  blocked?: number;
  count?: number;
  identical?: boolean;
  near_misses?: string[];
  fingerprint?: string;
  file: string;
  cured_by: string | null;
  guilty_edge_count: number;
  causes: string[];
}

export interface BlameReport {
  schema: 1;
  command: "blame";
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: Verdict;
  has_cycle?: boolean;
  summary: string;
  next_step: string;
  limit?: string;
  ignored?: number;
  findings: NewFinding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
  first_bad: string | null;
  previous: string | null;
  first_uncured: string | null;
  guilty_edges: GuiltyEdge[];
  changes?: DiffCounts;
  added_edges: string[][];
  removed_edges: string[][];
  inherited: StageFinding[];
  inherited_count: number;
  order: "given" | "name" | "time";
  runs: number;
  stages: Stage[];
}

export interface ExplainedCode {
  code: FindingCode;
  summary: string;
  meaning: string;
  example: string;
  cure: string;
  target?: string;
}

export interface ExplainedMessage {
  id: string;
  tool: string;
  line: number;
  count: number;
  excerpt: string;
  meaning: string;
  codes: FindingCode[];
  commands: string[];
  target?: string;
}

export interface Subject {
  kind: string;
  name: string;
  type: string;
  remark: string;
}

export interface ExplainReportCondition {
  condition: string;
  text: string;
  node: string;
}

export interface ExplainReport {
  schema: 1;
  command: "explain";
  file?: string;
  format?: ModelFormat;
  level?: Level;
  target?: Target;
  target_version?: string;
  provider?: string;
  feed?: Feed;
  verdict: Verdict;
  has_cycle?: boolean;
  summary: string;
  next_step?: string;
  limit?: string;
  stats?: Stats;
  counts?: Counts;
  ignored?: number;
  findings?: Finding[];
  unlisted?: Partial<Record<FindingCode, number>>;
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
  notices?: Notice[];
  kind: "codes" | "code" | "messages" | "unknown";
  codes: ExplainedCode[];
  messages: ExplainedMessage[];
  conclusion?: string;
  subjects?: Subject[];
  conditions?: ExplainReportCondition[];
}

/** `command` tells them apart. */
export type AnyReport = Report | InfoReport | SortReport | FixReport | ConvertReport | ExtractReport | DiffReport | BlameReport | ExplainReport;
