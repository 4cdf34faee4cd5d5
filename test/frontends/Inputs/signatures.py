"""Writes policy.tflite, whose second signature is `action`, and whose first lacks the softmax."""

from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from make_tflite import classifier, make

model = classifier()
[whole], [short] = model.subgraphs, classifier().subgraphs
short.operators.pop()
short.outputs = short.operators[-1].outputs
model.subgraphs, model.signatureDefs = [short, whole], []
for index, (key, output) in enumerate([("logits", "raw"), ("action", "decision")]):
    graph = model.subgraphs[index]
    graph.name = key
    signature = make(schema.SignatureDefT, signatureKey=key, subgraphIndex=index)
    signature.inputs = [make(schema.TensorMapT, name="observation", tensorIndex=graph.inputs[0])]
    signature.outputs = [make(schema.TensorMapT, name=output, tensorIndex=graph.outputs[0])]
    model.signatureDefs.append(signature)
flatbuffer_utils.write_model(model, "policy.tflite")
