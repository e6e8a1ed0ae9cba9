"""Arguments as a description has them, converted as torch's own argument parser would; and outputs."""
import difflib
import functools
import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import torch

from . import _native

if TYPE_CHECKING:
    from ._native import Operand

MAX_TOKENS = 2**31 - 1
_META = torch.device("meta")


@functools.cache
def dtype_name(dtype: torch.dtype) -> str:
    return _native.dtype_name(str(dtype))


def tensor(value: torch.Tensor) -> "Operand":
    if not isinstance(value, torch.Tensor):
        raise TypeError(f"expected a tensor, not {type(value).__name__}")
    return dtype_name(value.dtype), value.shape, None


def integer_list(value: Any) -> "Operand":
    """A list, a tuple, an array or a tensor. A meta tensor tells only how many entries it has."""
    if getattr(value, "is_meta", False):
        return "int64", (len(value),), None
    values = tuple(map(operator.index, value.tolist() if hasattr(value, "tolist") else value))
    return "int64", (len(values),), values


def real(value: Any) -> float:
    if isinstance(value, (str, bytes)):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    return float(value)


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, not {type(value).__name__}")
    return value


integer = operator.index

# Each argument's name in the description, and its converter. Without a name it is left out.
Signature = dict[str, tuple[str | None, Callable[[Any], Any]]]


def same_names(convert: Callable[[Any], Any], names: str) -> Signature:
    return {name: (name, convert) for name in names.split()}


def describe(function: str, signature: Signature, tensors: Sequence[torch.Tensor], options: dict[str, Any],
             attrs: dict[str, Any]) -> "dict[str, Operand]":
    """Returns the inputs: query, key, value and those among the options. The others go into `attrs`."""
    inputs = {}
    try:
        for argument, value in zip(("query", "key", "value"), tensors):
            inputs[argument] = tensor(value)
        for argument, value in options.items():
            name, convert = signature[argument]
            if value is not None and name:
                converted = convert(value)
                (inputs if type(converted) is tuple else attrs)[name] = converted
    except KeyError:
        nearest = difflib.get_close_matches(argument, signature, n=1, cutoff=0)[0]
        raise TypeError(f"{function}() has no argument '{argument}'; the nearest is '{nearest}'") from None
    except (TypeError, ValueError) as error:
        raise TypeError(f"{function}(): argument '{argument}': {error}") from None
    return inputs


def blank(like: torch.Tensor, shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    """Zeros, so that the code after the call meets no NaN. A meta tensor has nothing to fill."""
    if like.is_meta:
        return torch.empty(shape, dtype=dtype, device=_META)  # new_empty() is five times as slow in PyTorch 2
    return like.new_zeros(shape, dtype=dtype)


class _ZeroGradients(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, shape: Sequence[int], *inputs: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(*inputs)
        return blank(inputs[0], shape, inputs[0].dtype)

    @staticmethod
    def backward(context: Any, _: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        return None, *(blank(saved, saved.shape, saved.dtype) for saved in context.saved_tensors)


def differentiable_blank(shape: Sequence[int], query: torch.Tensor, key: torch.Tensor,
                         value: torch.Tensor) -> torch.Tensor:
    """One that backward() runs through, so that a training step goes on too."""
    if torch.is_grad_enabled() and (query.requires_grad or key.requires_grad or value.requires_grad):
        return _ZeroGradients.apply(shape, query, key, value)
    return blank(query, shape, query.dtype)
