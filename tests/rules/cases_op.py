"""The rules of the op engine itself. Those of each op are tested by the examples in its rule file."""
from rules.case import fails, passes

ALLOW_RANK = ["--allow", "fas.rank"]


def tensor(*shape, dtype="bf16", **more):
    return {"dtype": dtype, "shape": list(shape), **more}


def attention(batch=2, length=64, dim=128, symbols=None, attrs=None, **inputs):
    data = {name: tensor(batch, 8, length, dim) for name in ("query", "key", "value")}
    return {"symbols": symbols or {}, "op": {"type": "FlashAttentionScore", "inputs": data | inputs,
                                             "attrs": {"head_num": 8, "input_layout": "BNSD"} | (attrs or {})}}


def packed(**lengths):
    data = {name: tensor(50, 8, 128) for name in ("query", "key", "value")}
    lists = {name: tensor(2, dtype="int64", **lengths) for name in ("actual_seq_qlen", "actual_seq_kvlen")}
    return attention(attrs={"input_layout": "TND"}, **data, **lists)


def dropout(extent):
    return attention(extent, extent, drop_mask=tensor(1, dtype="uint8"))


CASES = [
    fails("op.unknown_type", {"op": {"type": "FlashAtn"}}, verdict="unknown", says="FlashAttn"),
    passes("op.unknown_type", attention()),
    fails("op.no_values", packed(), verdict="unknown", says="actual_seq_qlen has no values"),
    passes("op.no_values", packed(values=[20, 50])),
    fails("op.undecided", dropout(2**62), verdict="unknown", says="128 bits"),
    passes("op.undecided", dropout(2**40), also=["fas.drop_mask.size"]),
    fails("op.unproven", attention(dim="d", symbols={"d": {"min": 1}}), verdict="unknown", says="head size 769"),
    passes("op.unproven", attention(dim="d", symbols={"d": {"min": 1, "max": 768}})),
    passes("op.unproven", attention(length="s", symbols={"s": {"min": 1}})),
    passes("op.unproven", attention(length="s", symbols={"s": {"min": 1}}, attrs={"keep_prob": 2}),
           also=["fas.keep_prob"]),
    fails("op.empty_domain", attention(dim="d", symbols={"d": {"min": 800, "max": 799}})),
    passes("op.empty_domain", attention(dim="d", symbols={"d": {"min": 800, "max": 800}}), also=["fas.head_dim.max"]),
    fails("check.waived_prerequisite", attention(query=tensor(2, 64, 1024)), verdict="unknown", options=ALLOW_RANK),
    passes("check.waived_prerequisite", attention(dim=800), options=["--allow", "fas.head_dim.max"]),
]
