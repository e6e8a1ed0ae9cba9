from rules.case import fails, passes


def shape(extents=(64, 8, 128), layout="TND", symbols=None, **expect):
    expected = {axis: wanted for axis, wanted in ({"T": 64, "N": 8, "D": 128} | expect).items() if wanted is not None}
    return {"shape": {"layout": layout, "shape": list(extents), "expect": expected}, "symbols": symbols or {}}


def cmp(comparison, value):
    return {"cmp": comparison, "value": value}


TILES = {"n": {"min": 1, "max": 2**31}}
PADDED = ["(n + 63) / 64 * 64", 8, 128]

CASES = [
    fails("shape.layout", shape(layout="tnd"), says="LSE_NT"),
    passes("shape.layout", shape([8, 64], "LSE_NT", D=None)),
    fails("shape.rank", shape([64, 1024]), says="T, N, D"),
    passes("shape.rank", shape()),
    fails("shape.cmp", shape(T=cmp("ge", 1000))),
    fails("shape.cmp", shape([64], T={"cmp": "<"}), ["shape.rank"], says="no value"),
    passes("shape.cmp", shape(T={"cmp": "ignore"}, N={"value": 8})),
    fails("shape.axis", shape(N=None), says="leaves out must be 1"),
    *(fails("shape.axis", shape(T=cmp(*test)), says="is 64, expected {} {}".format(*test))
      for test in [("==", 65), (">", 64), (">=", 65), ("<", 64), ("<=", 63), ("!=", 64)]),
    *(passes("shape.axis", shape(T=cmp(*test))) for test in [(">", 63), (">=", 64), ("<", 65), ("<=", 64), ("!=", 0)]),
    passes("shape.axis", shape(PADDED, symbols=TILES, T=cmp(">=", "n"))),
    fails("shape.axis", shape(PADDED, symbols=TILES, T=cmp(">", "n")), says="is 64, expected > 64"),
    fails("shape.unused_axis", shape(S=1)),
    passes("shape.unused_axis", shape([1, 8, 5], "LSE_BNS", T=None, D=None, S1=5)),
    fails("shape.unproven", shape(["n", 8, 128], symbols={"n": {"min": 1}}, T=cmp("<", 99)), verdict="unknown"),
    passes("shape.unproven", shape(["n", 8, 128], symbols={"n": {"min": 1}}, T=cmp(">", 0))),
    fails("shape.empty_domain", shape(["n", 8, 128], symbols={"n": {"min": 64, "max": 63}})),
    passes("shape.empty_domain", shape(["n", 8, 128], symbols={"n": {"min": 64, "max": 64}})),
]
