import { type Field, float, integer, joined, nested, text } from "./protobuf.js";

export const ELEMENT = { float: 1, int8: 3, int64: 7 };
const ATTRIBUTE = { float: 1, int: 2 };
const RUNTIME_DOMAIN = "com.microsoft";
const RUNTIME_OPS = new Set(["DynamicQuantizeMatMul", "MultiHeadAttention", "RotaryEmbedding", "Gelu", "QuickGelu"]);

type Values = Float32Array | Int8Array | BigInt64Array;
type Attributes = Record<string, number | { float: number }>;

/** The fields of ONNX's file format that an encoder needs, under their published numbers. */
const MODEL = { irVersion: 1, graph: 7, opset: 8 };
const OPSET = { domain: 1, version: 2 };
const GRAPH = { node: 1, name: 2, constant: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, op: 4, attribute: 5, domain: 7 };
const SETTING = { name: 1, float: 2, int: 3, type: 20 };
const TENSOR = { dim: 1, type: 2, name: 8, data: 9 };
const PORT = { name: 1, type: 2, tensorType: 1, element: 1 };

/**
 * Builds a graph from token ids to one vector a token. Values are referred to by name. A model's id is a hash of these
 * bytes, so even another order of the fields would make every vault embed its notes again.
 */
export class OnnxGraph {
  readonly tokenIds = "input_ids";
  private readonly nodes: Field[] = [];
  private readonly constants: Field[] = [];

  constant(values: Values, dims: number[] = [values.length]): string {
    const name = `constant${this.constants.length}`;
    const data = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.constants.push(
      nested(GRAPH.constant, [
        ...dims.map((dim) => integer(TENSOR.dim, dim)),
        integer(TENSOR.type, elementOf(values)),
        text(TENSOR.name, name),
        nested(TENSOR.data, [[data]]),
      ]),
    );
    return name;
  }

  integers(values: number[], dims?: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt), dims);
  }

  op(op: string, inputs: string[], attributes: Attributes = {}): string {
    const output = `value${this.nodes.length}`;
    const settings = Object.entries(attributes).map(([name, value]) => attribute(name, value));
    this.nodes.push(
      node(op, inputs, output, [...settings, text(NODE.domain, RUNTIME_OPS.has(op) ? RUNTIME_DOMAIN : "")]),
    );
    return output;
  }

  encode(result: string): Uint8Array {
    const output = "last_hidden_state";
    const graph = nested(MODEL.graph, [
      ...this.nodes,
      node("Identity", [result], output, []),
      text(GRAPH.name, "encoder"),
      ...this.constants,
      port(GRAPH.input, this.tokenIds, ELEMENT.int64),
      port(GRAPH.output, output, ELEMENT.float),
    ]);
    return joined([integer(MODEL.irVersion, 8), graph, opset("", 18), opset(RUNTIME_DOMAIN, 1)]);
  }
}

function node(op: string, inputs: string[], output: string, rest: Field[]): Field {
  const names = inputs.map((input) => text(NODE.input, input));
  return nested(GRAPH.node, [...names, text(NODE.output, output), text(NODE.op, op), ...rest]);
}

function attribute(name: string, value: Attributes[string]): Field {
  const [field, type] =
    typeof value === "number"
      ? [integer(SETTING.int, value), ATTRIBUTE.int]
      : [float(SETTING.float, value.float), ATTRIBUTE.float];
  return nested(NODE.attribute, [text(SETTING.name, name), field, integer(SETTING.type, type)]);
}

function port(number: number, name: string, element: number): Field {
  const type = nested(PORT.type, [nested(PORT.tensorType, [integer(PORT.element, element)])]);
  return nested(number, [text(PORT.name, name), type]);
}

function opset(domain: string, version: number): Field {
  return nested(MODEL.opset, [text(OPSET.domain, domain), integer(OPSET.version, version)]);
}

function elementOf(values: Values): number {
  if (values instanceof Float32Array) return ELEMENT.float;
  return values instanceof Int8Array ? ELEMENT.int8 : ELEMENT.int64;
}

/** The smallest model that the runtime accepts. */
export function emptyModel(): Uint8Array {
  const graph = new OnnxGraph();
  return graph.encode(graph.op("Cast", [graph.tokenIds], { to: ELEMENT.float }));
}
