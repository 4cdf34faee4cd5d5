"""Changes the fields of an ONNX or .tflite model. The file still decodes, so the damage reaches
the code that gives it a meaning."""

import copy
import math
from collections import defaultdict

import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from onnx import numpy_helper

INTEGERS = [0, 0, 1, 1, 2, 3, 4, 5, 7, 9, -1, -1, -2, -5, 64, 255, 65536, 2**31 - 1, -(2**31)]
INTEGERS += [2**32, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.5, -1.0, 3.0, 1e-42, 1e-9, 1e9, 3e38, math.inf, -math.inf, math.nan]
ONNX_OPERATORS = sorted({each.name for each in onnx.defs.get_all_schemas()})
UNREAD = {"doc_string", "producer_name", "producer_version", "description", "metadata", "raw_data"}


def other_value(rng, old, texts):
    if isinstance(old, bool):
        return not old
    if isinstance(old, int):
        return rng.choice([old + 1, old - 1, rng.choice(INTEGERS), rng.choice(INTEGERS)])
    if isinstance(old, float):
        return rng.choice(FLOATS)
    return rng.choice([text for text in texts if type(text) is type(old)] + [old[:0]])


def change_list(rng, items, texts):
    """In place. Records are only dropped and repeated."""
    at, choice = rng.randrange(len(items)), rng.random()
    if choice < 0.1:
        del items[rng.choice([0, at]) :]
    elif choice < 0.2:
        del items[at]
    elif choice < 0.35 or not isinstance(items[at], int | float | str | bytes):
        items.extend([copy.deepcopy(items[at]) for _ in range(rng.choice([1, 1, 8]))])
    else:
        items[at] = other_value(rng, items[at], texts)


def change_element(rng, array):
    flat = array.flatten()
    if flat.size:
        values = np.array(rng.choice(FLOATS if array.dtype.kind == "f" else INTEGERS))
        with np.errstate(all="ignore"):
            flat[rng.choice([rng.randrange(flat.size), slice(None)])] = values.astype(array.dtype)
    return flat.reshape(array.shape)


def resizer(rng, shapes):
    """Changes one size wherever it occurs, or every rank, which often leaves a model valid."""
    old = rng.choice([size for shape in shapes for size in shape] or [1])
    new = rng.choice([0, 0, 1, 1, 2, 17])
    return rng.choice(
        [lambda shape: [new if size == old else size for size in shape]] * 4
        + [lambda shape: shape[1:], lambda shape: [1] * new + shape]
    )


def messages(message):
    yield message
    for field, value in message.ListFields():
        for each in (value if field.is_repeated else [value]) if field.message_type else ():
            yield from messages(each)


def change_onnx(rng, model):
    found = defaultdict(list)
    for message in messages(model):
        found[type(message)].append(message)
    tensors, choice = found[onnx.TensorProto], rng.random()

    def store(tensor, array):
        tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))

    if choice < 0.05:
        rng.choice(found[onnx.NodeProto]).op_type = rng.choice(ONNX_OPERATORS)
    elif choice < 0.2 and tensors:
        tensor = rng.choice(tensors)
        store(tensor, change_element(rng, numpy_helper.to_array(tensor)))
    elif choice < 0.3:
        shapes = {id(s): [d.dim_value for d in s.dim] for s in found[onnx.TensorShapeProto]}
        resize = resizer(rng, shapes.values())
        for shape in found[onnx.TensorShapeProto]:
            del shape.dim[:]
            for size in resize(shapes[id(shape)]):
                shape.dim.add(dim_value=size)
        for tensor in (t for t in tensors if t.data_type != onnx.TensorProto.INT64):
            store(tensor, np.resize(numpy_helper.to_array(tensor), resize(list(tensor.dims))))
    elif choice < 0.4:
        declared = found[onnx.TypeProto.Tensor]
        old, new = rng.choice(declared).elem_type, rng.choice([*range(1, 8), *range(9, 14), 16])
        for each in (each for each in declared if each.elem_type == old):
            each.elem_type = new
        dtype = onnx.helper.tensor_dtype_to_np_dtype(new)
        for tensor in (tensor for tensor in tensors if tensor.data_type == old):
            with np.errstate(all="ignore"):
                store(tensor, numpy_helper.to_array(tensor).astype(dtype))
    elif choice < 0.47:  # what was a constant now comes at run time, or the other way
        graph = model.graph
        if graph.initializer and rng.random() < 0.5:
            tensor = graph.initializer.pop(rng.randrange(len(graph.initializer)))
            value = onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
            graph.input.append(value)
        else:
            value = graph.input.pop(rng.randrange(len(graph.input)))
            shape = [min(d.dim_value, 64) for d in value.type.tensor_type.shape.dim]
            dtype = onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
            array = change_element(rng, np.ones(shape, dtype))
            graph.initializer.append(numpy_helper.from_array(array, value.name))
    else:
        change_message(rng, found)


def change_message(rng, found):
    texts = [name for node in found[onnx.NodeProto] for name in (*node.input, *node.output)]
    texts += [attribute.s for attribute in found[onnx.AttributeProto]]
    kinds = [*found, *[onnx.AttributeProto, onnx.NodeProto] * 3]
    message = rng.choice(found[rng.choice([kind for kind in kinds if found[kind]])])
    fields = [pair for pair in message.ListFields() if pair[0].name not in UNREAD]
    # A name or a type that is changed is nearly always refused at once.
    weights = [1 if field.name in ("name", "type", "op_type") else 8 for field, _ in fields]
    [(field, value)] = rng.choices(fields, weights)
    if field.is_repeated:
        change_list(rng, value, texts)
    elif field.message_type or rng.random() < 0.1:
        message.ClearField(field.name)
    else:
        setattr(message, field.name, other_value(rng, value, texts))


def records(record):
    yield record
    for value in vars(record).values():
        for each in value if isinstance(value, list) else [value]:
            if type(each).__module__ == schema.__name__:
                yield from records(each)


def change_tflite(rng, model):
    tensors = [tensor for graph in model.subgraphs for tensor in graph.tensors]
    stored = [tensor for tensor in tensors if model.buffers[tensor.buffer].data is not None]
    choice = rng.random()
    if choice < 0.05:
        code = rng.choice(model.operatorCodes)
        code.builtinCode, code.deprecatedBuiltinCode = rng.randrange(210), 0
    elif choice < 0.2 and stored:
        tensor = rng.choice(stored)
        kinds = {schema.TensorType.FLOAT32: "f4", schema.TensorType.INT32: "i4"}
        buffer = model.buffers[tensor.buffer]
        values = np.frombuffer(bytes(buffer.data), kinds.get(tensor.type, "i1"))
        buffer.data = change_element(rng, values).view(np.uint8)
    elif choice < 0.3:
        shapes = [
            [] if tensor.shape is None else list(map(int, tensor.shape)) for tensor in tensors
        ]
        resize = resizer(rng, shapes)
        for tensor, shape in zip(tensors, shapes, strict=True):
            tensor.shape, tensor.shapeSignature = resize(shape), None
            if tensor in stored:
                buffer = model.buffers[tensor.buffer]
                size = len(buffer.data) * math.prod(tensor.shape) // math.prod(shape)
                buffer.data = np.resize(buffer.data, min(size, 1 << 20))
    elif choice < 0.4:
        old, new = rng.choice(tensors).type, rng.randrange(19)
        for tensor in (tensor for tensor in tensors if tensor.type == old and tensor not in stored):
            tensor.type = new
    else:
        change_record(rng, model)


def change_record(rng, model):
    found = defaultdict(list)
    for record in records(model):
        found[type(record)].append(record)
    kinds = [*found, *(kind for kind in found if "Options" in kind.__name__)]
    record = rng.choice(found[rng.choice([*kinds, *[schema.OperatorT, schema.TensorT] * 2])])
    name = rng.choice([name for name in vars(record) if name not in UNREAD])
    value, texts = getattr(record, name), [tensor.name for tensor in found[schema.TensorT]]
    if isinstance(value, list | np.ndarray):
        value = value.tolist() if isinstance(value, np.ndarray) else value
        change_list(rng, value, texts)
    else:
        value = other_value(rng, value, texts) if isinstance(value, int | float | bytes) else None
    setattr(record, name, value)


FORMATS = {
    ".onnx": (onnx.load_from_string, change_onnx, lambda model: model.SerializeToString()),
    ".tflite": (
        lambda data: schema.ModelT.InitFromPackedBuf(bytearray(data)),
        change_tflite,
        lambda model: bytes(flatbuffer_utils.convert_object_to_bytearray(model)),
    ),
}


def damage_fields(rng, suffix, data):
    decode, change, encode = FORMATS[suffix]
    wanted = rng.choice([1, 1, 1, 2, 3])
    for _ in range(100):
        try:
            change(rng, model := decode(data))
            damaged = encode(model)
        except Exception:  # the field cannot hold that value, or there is no such field
            continue
        wanted -= damaged != data
        data = damaged
        if not wanted:
            break
    return data
