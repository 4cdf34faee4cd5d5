"""usage: wasi.py PROGRAM [ARGUMENT...]

Runs a WebAssembly program under wasmtime, on this process's standard streams.
"""

import sys

import wasmtime

engine = wasmtime.Engine()
system = wasmtime.WasiConfig()
system.argv = sys.argv[1:]
system.inherit_stdin()
system.inherit_stdout()
system.inherit_stderr()
store = wasmtime.Store(engine)
store.set_wasi(system)
linker = wasmtime.Linker(engine)
linker.define_wasi()
program = linker.instantiate(store, wasmtime.Module.from_file(engine, sys.argv[1]))
try:
    program.exports(store)["_start"](store)
except wasmtime.ExitTrap as end:
    sys.exit(end.code)
