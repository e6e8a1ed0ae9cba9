"""What every stand-in does with its call: have it checked, then raise or warn at the caller's line."""
import dataclasses
import linecache
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import _native
from ._checker import Checker, default_checker
from ._results import (CallWarning, Diagnostic, InvalidCallError, Result, UnknownCallWarning, from_native,
                       printable)

if TYPE_CHECKING:
    from ._native import Operand
    from ._tensors import Signature

TARGET = "ascend910b"
OPS = INFER_OP, TRAINING_OP = "FusedInferAttentionScore", "FlashAttentionScore"
ACTIONS = {"allow": 1, "warn": 2, "deny": 3}


@dataclasses.dataclass(frozen=True, eq=False)
class Settings:
    checker: Checker | None = None
    revisions: dict[str, str] = dataclasses.field(default_factory=dict)
    overrides: dict[str, int] = dataclasses.field(default_factory=dict)
    on_result: Callable[[Result], object] | None = None


# The last one holds: that of the innermost stand_ins().
settings = [Settings()]


@dataclasses.dataclass(slots=True)
class Call:
    """An op call, in the terms of a description."""
    op: str
    inputs: "dict[str, Operand]"
    attrs: dict[str, Any]
    outputs: "dict[str, Operand]"


def refusal(rule: str, path: str, message: str, hint: str) -> Diagnostic:
    """What torch_npu's own wrapper raises on, before the op sees the call."""
    return Diagnostic(f"torch_npu.{rule}", "error", path, message, hint)


def _caller() -> tuple[FrameType, int]:
    """The nearest frame of the user's own code, and its stack level as vet() sees it."""
    frame, level = sys._getframe(2), 2
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(("tensorvet.", "torch.")):
        frame, level = frame.f_back, level + 1
    return frame, level


def _json_form(call: Call, chosen: Settings) -> dict[str, Any]:
    op: dict[str, Any] = {"type": call.op}
    if call.op in chosen.revisions:
        op["revision"] = chosen.revisions[call.op]
    for side, operands in ("inputs", call.inputs), ("outputs", call.outputs):
        for name, (dtype, shape, values) in operands.items():
            known = {} if values is None else {"values": [*map(int, values)]}
            op.setdefault(side, {})[name] = {"dtype": dtype, "shape": [*map(int, shape)], **known}
    options = {action: [selector for selector, given in chosen.overrides.items() if given == number]
               for action, number in ACTIONS.items() if number in chosen.overrides.values()}
    return {"target": TARGET, **({"options": options} if options else {}), "op": op | {"attrs": call.attrs}}


def _merged(result: Result, own: Sequence[Diagnostic], file: str, line: int) -> Result:
    """The wrapper's findings and the op's. Where both refuse one field, the op's words stand."""
    refused = {found.path for found in result.diagnostics if found.severity == "error"}
    added = [dataclasses.replace(found, file=file, line=line) for found in own if found.path not in refused]
    diagnostics = (*added, *result.diagnostics)
    refuses = any(found.severity == "error" for found in diagnostics)
    return dataclasses.replace(result, verdict="invalid" if refuses else "unknown", diagnostics=diagnostics)


def _explained(diagnostics: Sequence[Diagnostic], signature: "Signature") -> str:
    """Diagnostics use the op's names, which for some arguments are not the caller's."""
    words = {word for found in diagnostics for word in re.findall(r"\w+", f"{found.path} {found.message}")}
    return "\n".join([*map(str, diagnostics),
                      *(f"note: {name} is the argument {argument}"
                        for argument, (name, _) in signature.items() if name != argument and name in words)])


def vet(function: str, signature: "Signature", call: Call | None, own: Sequence[Diagnostic]) -> None:
    """`own` is what the wrapper found. If that leaves nothing for the op's rules to see, `call` is None."""
    __tracebackhide__ = True
    chosen = settings[-1]
    frame, level = _caller()
    file, line = frame.f_code.co_filename, frame.f_lineno or 0
    native = call and (chosen.checker or default_checker())._run(
        _native.check_op, TARGET, call.op, chosen.revisions.get(call.op), call.inputs, call.outputs,
        call.attrs, chosen.overrides, printable(file), line, own or chosen.on_result)
    if not native and not own:
        return
    result = from_native(native) if native else Result("unknown")
    if own:
        result = _merged(result, own, file, line)
    if chosen.on_result:
        chosen.on_result(result)
    if result.verdict == "invalid":
        source = linecache.getline(file, line).strip()
        place = [f"  --> {file}:{line}", *([f"   | {source}"] if source else [])]
        message = "\n".join([f"{TARGET} would refuse this call of {function}", *map(printable, place),
                             _explained(result.diagnostics, signature)])
        raise InvalidCallError(message, result, _json_form(call, chosen) if call else None)
    found = _explained([it for it in result.diagnostics if not result or it.severity != "note"], signature)
    if not result:
        warnings.warn(f"{function} could not be fully checked\n{found}", UnknownCallWarning, level)
    elif found:
        warnings.warn(f"{function} may not do what was meant\n{found}", CallWarning, level)
