"""Graphs in one line: graph("VIEW x > a", "ADD a a > y", a=UB).

Ops get the ids o0, o1... Every tensor that they name is declared, as fp32 [8, 16]. x is the function's input and y
its output. Keyword arguments add to the graph if they are among its fields, and else to the tensor of that name."""

GRAPH_FIELDS = {"inputs", "outputs", "subgraph_count", "stage", "checks", "skip", "enable_slice", "name"}


def op(text, **fields):
    (kind, *inputs), outputs = (side.split() for side in text.split(">"))
    return {"type": kind, "inputs": inputs, "outputs": outputs, **fields}


def graph(*ops, target=None, **fields):
    ops = [op(entry) if isinstance(entry, str) else entry for entry in ops]
    details = {name: fields.pop(name) for name in list(fields) if name not in GRAPH_FIELDS}
    operands = [name for entry in ops if entry for name in entry["inputs"] + entry["outputs"]]
    names = dict.fromkeys(name for name in ["x", *operands, "y", *details] if name not in ("ghost", None))
    tensors = [{"id": name, "dtype": "fp32", "shape": [8, 16], **details.get(name, {})} for name in names]
    ops = [entry and {"id": f"o{index}", **entry} for index, entry in enumerate(ops)]
    body = {"inputs": ["x"], "outputs": ["y"], "tensors": tensors, "ops": ops, **fields}
    return {"graph": body} | ({"target": target} if target else {})


def stage(text):
    when, name = text.split()
    return {"when": when, "pass": name}
