op: RmsNorm
prefix: rms_norm
inputs: {x: {}, gamma: {}}
attrs:
  epsilon: {type: float, default: 1e-6}
rules:
  - id: dtype
    each: [x, gamma]
    require: it.dtype in [fp16, bf16, fp32]
    message: "{it} is {it.dtype}, expected fp16, bf16 or fp32"
    hint: cast it to a float type
  - id: rank
    require: x.rank >= 1
    message: x is a scalar, expected at least one axis
    hint: add the axis to normalise over
  - id: gamma
    needs: [rank]
    require: gamma.shape == [x.shape[-1]]
    message: gamma is {gamma.shape}, expected [{x.shape[-1]}]
    hint: give one weight for each element of the last axis of x
---
- name: plain
  call:
    x: {dtype: fp16, shape: [8, 4096]}
    gamma: {dtype: fp16, shape: [4096]}
- {call: {x: int8}, reports: dtype}
- {call: {x: []}, reports: rank}
- {call: {gamma: [1024]}, reports: gamma, says: "expected [4096]"}
