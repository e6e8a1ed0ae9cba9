from typing import Any

# Its dtype, its shape and, where it stands for a list, its values.
Operand = tuple[str, tuple[int, ...], tuple[int, ...] | None]

class Backend: ...

version: str

def new_checker(rules: bytes | None, /) -> Backend: ...

# None if no socket is named and the default one is absent.
def new_client(socket: bytes, tool: str | None, build: str | None, timeout_ms: int, /) -> Backend | None: ...

# Both give what _results.from_native() takes, or raise Error.
def check_json(backend: Backend, text: str | bytes, /) -> tuple[Any, ...]: ...

# Unless `wants_all`, None for a valid call without diagnostics.
def check_op(
    backend: Backend, target: str, type: str, revision: str | None, inputs: dict[str, Operand],
    outputs: dict[str, Operand], attrs: dict[str, Any], overrides: dict[str, int], file: str, line: int,
    wants_all: bool, /
) -> tuple[Any, ...] | None: ...

# "fp16" for "torch.float16". An unknown spelling comes back as it is.
def dtype_name(spelling: str, /) -> str: ...
