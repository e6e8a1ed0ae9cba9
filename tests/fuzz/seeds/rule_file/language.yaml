op: Pool
prefix: pool
revisions: [a, b]
layouts: {NHW: [N, H, W]}
inputs: {x: {layout: order}, sizes: {optional: true}}
attrs: {order: {type: string, default: NHW}, window: {type: ints, default: [2, 2]}, on: {type: flag, default: 0}}
let:
  half(n): ceil_div(n, 2)
  steps: differences([0] + sizes.values).map(d, max(d, 0))
rules:
  - {id: chip, summary: s, exclude: target != ascend950, message: "{target}", hint: h}
  - {id: rank, each: [{it: x, n: 3}], require: it.rank == n, message: "{it} {it.axes}", hint: h}
  - checkpoint: [rank(x)]
  - id: window
    unknown_if: revision == "b"
    hint: h
    fix: "{either(window)} {nearest(order, split(order, 'H'))}"
    checks:
      - {when: "on == 1", require: "window.all(w, w <= half(x.H) || x['W'] % w == 0)", message: "{dense_strides(x.shape)}"}
      - {require: "sum(take(steps, x.N).filter(s, s > 1)) < product(drop(x.shape, 1)) ? passed(rank) : !failed(rank)", message: m}
---
- {name: e, call: {x: {dtype: fp16, shape: [2, 8, 8]}, sizes: {dtype: int64, shape: [2], values: [3, 7]}, on: true}}
- {symbols: {n: {min: 1, max: 9}}, call: {x: [2, n, 8], window: [3, n]}, reports: window}
