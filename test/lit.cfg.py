# ruff: noqa: F821  (lit defines `config`)
import os
import re
import shlex
from pathlib import Path

import lit.formats

source, build, corpus = Path(config.source_dir), Path(config.build_dir), Path(config.corpus_dir)

config.name = "mlgoc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test", ".c", ".cpp", ".ll"]
config.excludes = ["Inputs", "support"]
config.test_source_root, config.test_exec_root = str(source / "test"), str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin_dir, os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = str(source / "test" / "support")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["MLGO_VERIFY"] = "1"
config.environment["MLGOC_CACHE"] = str(build / "test" / "cache")
config.environment["OPENBLAS_NUM_THREADS"] = "1"
# What ccache needs, and what pip and Hugging Face's client need to download the real models.
for name, value in os.environ.items():
    if re.fullmatch(
        r"HOME|MLGO_TEST_PROGRAMS|CMAKE_BUILD_PARALLEL_LEVEL|(CCACHE|PIP|HF|SSL)_\w+|\w+_(CA_BUNDLE|PROXY)",
        name,
        re.IGNORECASE,
    ):
        config.environment[name] = value

paths = {
    "%{source}": source,
    "%{build}": build,
    "%{corpus}": corpus,
    "%{venvs}": config.venvs_dir,
    "%{python}": Path(config.venvs_dir) / "test" / "bin" / "python",
    "%{support}": source / "test" / "support",
    "%{passes}": build / "lib" / "MLGOPasses.so",
    "%{advisors}": build / "lib" / "MLGOAdvisors.so",
}
config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]

if corpus.is_dir():
    config.available_features.add("corpus")
if config.sanitize:
    config.available_features.add("sanitize")

# Runs the models of a test on the inputs in its comments: see support/run_model.py.
run_model = shlex.join([str(paths["%{python}"]), str(paths["%{support}"] / "run_model.py")])
config.substitutions.append(("%{run}", run_model))
config.substitutions.append(
    ("%{oracle-python}", shlex.quote(str(Path(config.venvs_dir) / "oracle" / "bin" / "python")))
)

helpers = {
    "%{in-scratch}": "rm -rf %t.d && mkdir -p %t.d && cd %t.d",
    "%{in-parts}": "rm -rf %t.d && split-file %s %t.d && cd %t.d",
    "%{exits}": "%{support}/exits.sh",
    "%{refuses}": "%{support}/refuses.sh",
    "%{xor}": "%{source}/examples/xor/xor_net.mlir",
}
config.substitutions[:0] = helpers.items()

# Options for another build of the project, with which ccache has the objects of this one.
as_built = [f"-D{setting}" for setting in config.settings]
config.substitutions.append(("%{as-built}", shlex.join(as_built)))

# The options of scripts/test, each of which adds tests.
config.available_features |= {"slow", "pytorch", "systems"} & lit_config.params.keys()

# As a user has it who installed the frameworks, the converters and the package, in a venv.
for name, venv in (("%{with-converters}", "test"), ("%{with-pytorch}", "pytorch")):
    programs = [str(Path(config.venvs_dir) / each / "bin") for each in (venv, "oracle")]
    exports = [
        "export",
        f"PATH={os.pathsep.join([*programs, config.environment['PATH']])}",
        f"PYTHONPATH={source / 'python'}{os.pathsep}{config.environment['PYTHONPATH']}",
    ]
    config.substitutions.append((name, shlex.join(exports)))
config.substitutions.append(("%{quick-cflags}", "export CFLAGS='-O0 -DMLGO_ISA=MLGO_ISA_PLAIN'"))

# Files that earlier releases wrote, in a folder for each. Some are made from the corpus's models.
released = corpus.parent / "released"
config.substitutions.append(("%{released}", shlex.quote(str(released))))
if released.is_dir():
    config.available_features.add("released")
