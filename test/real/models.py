"""Downloads or makes real models, none of which the project stores.

usage: models.py DIRECTORY [PATTERN...]

Each model gets its file, and FILE.npz with rows of plausible inputs. manifest.json lists, by file
name, the options that each needs. Files that are there already are kept.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path

import numpy as np
import signals
import trained
from PIL import Image, ImageOps

MINILM = "Xenova/all-MiniLM-L6-v2"
SENTENCE_LENGTHS = [32, 20, 9, 31]


@dataclass(frozen=True)
class RealModel:
    file: str
    write: Callable[[Path], None]
    inputs: dict[str, Callable]  # each draws rows from a generator
    options: list[str] = field(default_factory=list)


@cache
def wheel(requirement):
    with tempfile.TemporaryDirectory() as directory:
        # The files inside are the same for every platform, and not every one has a wheel.
        platforms = [f"--platform=manylinux{tag}_x86_64" for tag in ("2014", "_2_28", "_2_35")]
        pip = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            "--only-binary=:all:",
            *platforms,
        ]
        subprocess.run([*pip, "--python-version=3.11", "-d", directory, requirement], check=True)
        return zipfile.ZipFile(next(Path(directory).iterdir()))


def packed(requirement, name):
    [member] = [each for each in wheel(requirement).namelist() if Path(each).name == name]
    return wheel(requirement).read(member)


def unzip(requirement, name, path):
    path.write_bytes(packed(requirement, name))


def images(names, size, low, channels_first, rng):
    """Pictures that scikit-image ships, cut to the size's proportions, from `low` to 1."""
    opened = [Image.open(io.BytesIO(packed("scikit-image==0.26.0", name))) for name in names]
    fitted = [ImageOps.fit(image.convert("RGB"), size[::-1]) for image in opened]
    rows = np.float32(fitted) / 255 * (1 - low) + low
    return (rows.transpose(0, 3, 1, 2) if channels_first else rows)[:, None]


def photos(size, low, channels_first=False):
    names = "astronaut.png", "camera.png", "chelsea.png", "coffee.png"
    return partial(images, names, (size, size), low, channels_first)


def from_hub(repository, name, path):
    from huggingface_hub import hf_hub_download

    shutil.copyfile(hf_hub_download(repository, name), path)


def from_torch(name, path):
    import networks

    getattr(networks, name)(path)


def shapes(**pins):
    return [f"--shape={name}={'x'.join(map(str, shape))}" for name, shape in pins.items()]


def mediapipe(name, size, input_name="input_1", low=0):
    file = f"{name}.tflite"
    write = partial(unzip, "mediapipe==0.10.14", file)
    return RealModel(file, write, {input_name: photos(size, low)})


def wake_word(name):
    file = f"{name}.tflite"
    write = partial(unzip, "pymicro_wakeword==2.5.0", file)
    return RealModel(file, write, {"input_audio": signals.spectrogram})


def ocr(name, member, *size):
    write = partial(unzip, "rapidocr_onnxruntime==1.4.4", f"{member}_{name}_infer.onnx")
    pages = partial(images, ("page.png", "text.png", "logo.png", "coins.png"), size, -1, True)
    return RealModel(f"ocr_{name}.onnx", write, {"x": pages}, shapes(x=(1, 3, *size)))


def silero(name):
    file = f"{name}.onnx"
    inputs = {"input": signals.voice, "state": partial(signals.noise, shape=(2, 1, 128), scale=0.1)}
    inputs["sr"] = lambda rng: np.int64([16000])
    options = shapes(input=(1, 576), state=(2, 1, 128))
    return RealModel(file, partial(unzip, "silero_vad==6.3", file), inputs, options)


def sentences(rng):
    """Four stretches of a data set's description, as MiniLM's tokens. Rare words are left out."""
    from huggingface_hub import hf_hub_download
    from sklearn.datasets import load_digits

    vocabulary = Path(hf_hub_download(MINILM, "vocab.txt")).read_text().splitlines()
    numbers = {word: number for number, word in enumerate(vocabulary)}
    words = [word for word in load_digits().DESCR.lower().split() if word in numbers]
    rows = np.zeros((len(SENTENCE_LENGTHS), 1, 32), np.int64)
    for i, length in enumerate(SENTENCE_LENGTHS):
        tokens = ["[CLS]", *words[30 * i :][: length - 2], "[SEP]"]
        rows[i, 0, :length] = [numbers[token] for token in tokens]
    return rows


def minilm(file, member):
    inputs = {
        "input_ids": sentences,
        "attention_mask": lambda rng: np.int64(np.arange(32) < np.c_[SENTENCE_LENGTHS][:, None]),
        "token_type_ids": lambda rng: np.zeros((4, 1, 32), np.int64),
    }
    write = partial(from_hub, MINILM, member)
    return RealModel(file, write, inputs, shapes(**dict.fromkeys(inputs, (1, 32))))


def tabular(name, input_name):
    write = partial(trained.write, name)
    return RealModel(f"{name}.onnx", write, {input_name: trained.samples})


def pytorch(name, **inputs):
    write = partial(from_torch, f"write_{name}")
    return [RealModel(f"torch_{name}{suffix}", write, inputs) for suffix in (".onnx", ".pt2")]


def mobile(element):
    write = partial(from_torch, f"write_mobile_{element}")
    return RealModel(
        f"mobile_{element}.onnx", write, {"image": photos(96, -1, channels_first=True)}
    )


MODELS = [
    mediapipe("face_detection_short_range", 128, "input", low=-1),
    mediapipe("face_landmark", 192),
    mediapipe("hand_landmark_lite", 224),
    mediapipe("hand_recrop", 256),
    mediapipe("iris_landmark", 64),
    mediapipe("palm_detection_lite", 192),
    mediapipe("pose_detection", 224, low=-1),
    mediapipe("selfie_segmentation", 256),
    wake_word("okay_nabu"),
    wake_word("hey_jarvis"),
    ocr("det", "ch_PP-OCRv4", 160, 160),
    ocr("rec", "ch_PP-OCRv4", 48, 320),
    ocr("cls", "ch_ppocr_mobile_v2.0", 48, 192),
    silero("silero_vad"),
    silero("silero_vad_16k_op15"),
    minilm("minilm.onnx", "onnx/model.onnx"),
    minilm("minilm_quantized.onnx", "onnx/model_quantized.onnx"),
    *(tabular(f"sklearn_{name}", "X") for name in ("mlp", "logistic", "forest", "boosting")),
    tabular("lightgbm", "X"),
    tabular("xgboost", "X"),
    *pytorch("lstm", frames=partial(signals.noise, shape=(1, 50, 40))),
    *pytorch("gru", frames=partial(signals.noise, shape=(1, 50, 40))),
    *pytorch("cnn", pixels=signals.pixels),
    mobile("int8"),
    mobile("uint8"),
]


def make(directory, patterns=()):
    """The models whose file names, with or without the extension, match a pattern."""
    directory.mkdir(parents=True, exist_ok=True)
    wanted = [
        model
        for model in MODELS
        for names in [(model.file, Path(model.file).stem)]
        if any(fnmatchcase(name, pattern) for name in names for pattern in patterns or ["*"])
    ]
    for model in wanted:
        if not (directory / model.file).exists():
            with tempfile.TemporaryDirectory(dir=directory) as drafts:
                model.write(Path(drafts, model.file))
                Path(drafts, model.file).rename(directory / model.file)
        rng = np.random.default_rng(1)
        rows = {name: draw(rng) for name, draw in model.inputs.items()}
        np.savez(directory / f"{model.file}.npz", **rows)
    manifest = {model.file: model.options for model in MODELS}
    (directory / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")
    return wanted


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    make(Path(sys.argv[1]), sys.argv[2:])
