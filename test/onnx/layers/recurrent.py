"""RNN, GRU and LSTM."""

import numpy as np
from sketch import MICROSOFT

# With how many parameters each takes.
ACTIVATIONS = {
    **dict.fromkeys(["Sigmoid", "Tanh", "Relu", "Softsign", "Softplus"], 0),
    **dict.fromkeys(["LeakyRelu", "ThresholdedRelu", "Elu"], 1),
    **dict.fromkeys(["Affine", "ScaledTanh", "HardSigmoid"], 2),
}


def _activations(s, count, choices):
    names = [s.pick(*choices) for _ in range(count)]
    alphas, betas = ([name for name in names if ACTIVATIONS[name] > i] for i in range(2))
    return {
        "activations": names,
        "activation_alpha": s.uniform(0.1, 0.9, len(alphas)) if alphas else None,
        "activation_beta": s.uniform(0.1, 0.9, len(betas)) if betas else None,
    }


def _layer(s, kind, gates, functions, **attributes):
    opset = s.opset(7, 14, 22)
    direction = s.pick(None, "reverse", "bidirectional")
    ways = 2 if direction == "bidirectional" else 1
    steps, batch, size, width = s.integer(1, 5), s.integer(1, 3), *s.integers(1, 9, 2)
    states = 2 if kind == "LSTM" else 1
    # ONNX Runtime has no batch-first layers, and the evaluator few options.
    batch_first = s.by_reference = opset >= 14 and s.chance(0.15)
    lengths = None
    if batch_first:
        attributes = {"layout": 1}
    else:
        lengths = s.maybe(s.given(lambda: s.whole(np.int32, batch, low=0, high=steps)), 0.4)
        attributes["clip"] = s.maybe(0.7, 0.3)
        if s.chance(0.4):
            # Its RNN takes parameters by direction, and not in order.
            choices = [name for name, count in ACTIVATIONS.items() if kind != "RNN" or not count]
            if kind == "GRU":
                choices.remove("Softplus")  # its own overflows as the state grows: see edges.py
            attributes |= _activations(s, ways * functions, choices)
    state_shape = (batch, ways, width) if batch_first else (ways, batch, width)
    return s.op(
        kind,
        s.input(*((batch, steps) if batch_first else (steps, batch)), size),
        s.floats(ways, gates * width, size) / 3,
        s.floats(ways, gates * width, width) / 3,
        s.maybe(s.floats(ways, 2 * gates * width) / 3, 0.8),
        lengths,
        *(s.maybe(s.input(*state_shape)) for _ in range(states)),
        s.maybe(s.floats(ways, 3 * width) / 3) if kind == "LSTM" else None,
        outputs=1 + states,
        direction=direction,
        hidden_size=width,
        **attributes,
    )


def rnn(s):
    return _layer(s, "RNN", 1, 1)


def gru(s):
    return _layer(s, "GRU", 3, 2, linear_before_reset=s.integer(0, 1))


def lstm(s):
    return _layer(s, "LSTM", 4, 3, input_forget=s.maybe(1, 0.3))


def quantized_lstm(s):
    s.atol = 0.01  # a state may round the other way
    ways, size, width = s.integer(1, 2), *s.integers(2, 9, 2)
    scales = s.pick((ways,), (ways, 4 * width))
    quantization = s.uniform(0.002, 0.008, *scales), np.zeros(scales, np.int8)
    return s.op(
        "DynamicQuantizeLSTM",
        s.input(s.integer(1, 4), 1, size),
        *(s.whole(np.int8, ways, k, 4 * width, low=-63, high=63) for k in (size, width)),
        s.floats(ways, 8 * width),
        *[None] * 4,
        *quantization * 2,
        outputs=3,
        domain=MICROSOFT,
        direction="bidirectional" if ways == 2 else None,
        hidden_size=width,
    )
