// Small ONNX models with subgraphs, types and shapes.
import proto from "onnx-proto";

export const [FLOAT, INT64, BOOL, FLOAT16] = [1, 7, 9, 10];

const dimension = (size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size });
export const typed = (name, elemType = FLOAT, dims = [2]) => ({
  name,
  type: { tensorType: { elemType, shape: { dim: dims.map(dimension) } } },
});

export const node = (opType, name, input, output, attribute) => ({ opType, name, input, output: [output], attribute });
export const weight = (name) => ({ name, dataType: FLOAT, dims: [2], floatData: [1, 2] });
export const floatAttribute = (name, f) => ({ name, type: 1, f });

/** An If whose branches each return their last node's output. */
export function choice(name, output, thenNodes, elseNodes) {
  const branch = (attribute, nodes) => ({
    name: attribute,
    type: 5,
    g: { name: attribute, node: nodes, output: [typed(nodes.at(-1).output[0])] },
  });
  return node("If", name, ["flag"], output, [branch("then_branch", thenNodes), branch("else_branch", elseNodes)]);
}

/** From `x` and `flag` to `y`, unless `more` says otherwise. */
export function model(nodes, more = {}, version = 17) {
  const graph = {
    name: "main",
    node: nodes,
    input: [typed("x"), typed("flag", BOOL, [])],
    output: [typed("y")],
    ...more,
  };
  return Buffer.from(proto.onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version }], graph }).finish());
}
