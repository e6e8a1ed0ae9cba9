"""scaled_dot_product_attention on the NPU, which calls FlashAttentionScore when it can."""
import math
import os
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from ._calls import TRAINING_OP, Call, refusal, vet
from ._fusion_attention import DEFAULTS
from ._results import Diagnostic
from ._tensors import Signature, describe, differentiable_blank, dtype_name, integer, real, tensor

# In a tuple, where stand_ins() does not replace it. PyTorch 1 has none.
_TORCH_SDPA = (getattr(torch.nn.functional, "scaled_dot_product_attention", None),)


def _autocast_dtype() -> torch.dtype | None:
    if hasattr(torch, "get_autocast_dtype"):
        return torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None
    return torch.get_autocast_cpu_dtype() if torch.is_autocast_cpu_enabled() else None  # before PyTorch 2.4


def _autocast(given: Any, dtype: torch.dtype) -> Any:
    is_eligible = isinstance(given, torch.Tensor) and given.device.type == "cpu" and given.is_floating_point()
    return given.to(dtype) if is_eligible and given.dtype != torch.float64 else given


def _refusals(tensors: Sequence[torch.Tensor], mask: torch.Tensor | None) -> Iterator[Diagnostic]:
    dtype = tensors[0].dtype
    for name, given in zip(("query", "key", "value"), tensors):
        if given.dtype != dtype:
            yield refusal("dtype", f"op.inputs.{name}.dtype",
                          f"{name} is {dtype_name(given.dtype)}, expected {dtype_name(dtype)} like query",
                          "cast query, key and value to one dtype")
        if given.ndim < 2:
            yield refusal("rank", f"op.inputs.{name}.shape",
                          f"{name} has rank {given.ndim}, expected at least 2",
                          "its last two axes are the sequence and the head size")
    if mask is not None and mask.dtype not in (torch.bool, dtype):
        yield refusal("dtype", "op.inputs.atten_mask.dtype",
                      f"attn_mask is {dtype_name(mask.dtype)}, expected bool or {dtype_name(dtype)}",
                      "pass a boolean mask, which also lets the NPU use its fused kernel")


def _is_fused(call: Call) -> bool:
    """Whether the NPU hands the call to the op, rather than to torch's unfused attention."""
    inputs = call.inputs
    (dtype, query, _), key, value = inputs["query"], inputs["key"][1], inputs["value"][1]
    if not len(query) == len(key) == len(value) == 4 or inputs.get("atten_mask", ("bool",))[0] != "bool":
        return False
    head_dims = query[3], key[3], value[3]
    if dtype not in ("fp16", "bf16") and (dtype != "fp32" or any(size % 4 for size in head_dims)):
        return False
    if not (0 < query[1] <= 2048 and query[3] <= 512 and key[1] and query[1] % key[1] == 0):
        return False
    if os.environ.get("TORCH_NPU_USE_COMPATIBLE_IMPL") != "1":
        return True
    switches = torch.backends.cuda
    return max(head_dims) <= 256 and (switches.flash_sdp_enabled() or not switches.math_sdp_enabled())


def _expanded(mask: tuple[int, ...], scores: tuple[int, ...]) -> tuple[int, ...]:
    batch, _, rows, columns = scores
    is_taken = mask in ((rows, columns), (1, 1, rows, columns), (batch, 1, rows, columns))
    broadcasts = all(size in (1, full) for size, full in zip(mask[::-1], scores[::-1]))
    return scores if 2 <= len(mask) <= 4 and broadcasts and not is_taken else mask


def _unfused(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, *arguments: Any,
             **options: Any) -> torch.Tensor:
    if _TORCH_SDPA[0]:
        # Older releases lack the keyword arguments.
        given = {name: it for name, it in options.items() if it is not None and it is not False}
        return _TORCH_SDPA[0](query, key, value, *arguments, **given)
    batches = [query.shape[:-2]] if options["enable_gqa"] else [it.shape[:-2] for it in (query, key, value)]
    return differentiable_blank((*torch.broadcast_shapes(*batches), query.shape[-2], value.shape[-1]),
                                query, key, value)


_SIGNATURE: Signature = {"attn_mask": ("atten_mask", tensor), "scale": ("scale_value", real),
                         "dropout_p": ("dropout_p", real)}


def scaled_dot_product_attention(
        query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, attn_mask: torch.Tensor | None = None,
        dropout_p: float = 0.0, is_causal: bool = False, *, scale: float | None = None,
        enable_gqa: bool = False) -> torch.Tensor:
    """As it behaves on the NPU. A call that the NPU leaves to unfused attention is not checked."""
    __tracebackhide__ = True
    function = "scaled_dot_product_attention"
    if low := _autocast_dtype():  # PyTorch casts before the NPU's wrapper sees the call
        query, key, value, attn_mask = (_autocast(given, low) for given in (query, key, value, attn_mask))
    attrs: dict[str, Any] = DEFAULTS.copy()
    inputs = describe(function, _SIGNATURE, (query, key, value),
                      {"attn_mask": attn_mask, "scale": scale, "dropout_p": dropout_p}, attrs)
    call = Call(TRAINING_OP, inputs, attrs, {})
    refusals = [*_refusals((query, key, value), attn_mask)]
    if not _is_fused(call):
        if refusals:
            vet(function, _SIGNATURE, None, refusals)
        return _unfused(query, key, value, attn_mask, dropout_p, is_causal, scale=scale,
                        enable_gqa=enable_gqa)

    batch, heads, rows, head_dim = inputs["query"][1]
    attrs.update(head_num=integer(heads), input_layout="BNSD", keep_prob=1 - attrs.pop("dropout_p", 0.0))
    if scale is None and head_dim:
        attrs["scale_value"] = 1 / math.sqrt(head_dim)
    if is_causal:
        if attn_mask is not None:
            refusals.append(refusal("causal_mask", "op.inputs.atten_mask",
                                    "attn_mask is given with is_causal",
                                    "leave one of them out; the mask can hold the causal triangle too"))
        inputs["atten_mask"] = "bool", (2048, 2048), None
        attrs.update(sparse_mode=2, next_tockens=0)
    elif attn_mask is not None:
        scores = batch, heads, rows, inputs["key"][1][2]
        inputs["atten_mask"] = "bool", _expanded(inputs["atten_mask"][1], scores), None
        attrs["inner_precise"] = 2 if rows > 1 else 0
    vet(function, _SIGNATURE, call, refusals)
    return differentiable_blank((batch, heads, rows, inputs["value"][1][3]), query, key, value)
