from typing import Any

# Its dtype, its shape and, where it stands for a list, its values.
Operand = tuple[str, tuple[int, ...], tuple[int, ...] | None]

version: str


class Backend:
    """A checker, or one thread's client."""


def new_checker(rules: bytes | None, /) -> Backend:
    """With the site rules of that directory."""


def new_client(socket: bytes, tool: str | None, build: str | None, timeout_ms: int, /) -> Backend | None:
    """None if no socket is named and the default one is absent."""


def check_json(backend: Backend, text: str | bytes, /) -> tuple[Any, ...]:
    """Gives what _results.from_native() takes, or raises Error."""


def check_op(backend: Backend, target: str, type: str, revision: str | None, inputs: dict[str, Operand],
             outputs: dict[str, Operand], attrs: dict[str, Any], overrides: dict[str, int], file: str,
             line: int, wants_all: bool, /) -> tuple[Any, ...] | None:
    """Likewise. But unless `wants_all`, a valid call without diagnostics gives None."""


def dtype_name(spelling: str, /) -> str:
    """Such as "fp16" for "torch.float16". An unknown spelling comes back as it is."""
