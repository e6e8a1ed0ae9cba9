"""Runs an attention layer that was written for an NPU, without one, and finds that its mask is wrong."""
import torch

import tensorvet


class Attention(torch.nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projection = torch.nn.Linear(width, 3 * width)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        import torch_npu
        query, key, value = self.projection(tokens).chunk(3, dim=-1)
        return torch_npu.npu_fusion_attention(query, key, value, self.heads, "BSH", atten_mask=mask)[0]


def main() -> None:
    # Meta tensors have shapes and no data, so a model of any size fits.
    layer = Attention(width=1024, heads=16).to("meta")
    tokens = torch.empty(4, 1500, 1024, device="meta")
    padding = torch.empty(4, 1, 1, 1500, dtype=torch.bool, device="meta")
    with tensorvet.stand_ins():
        try:
            layer(tokens, padding)
        except tensorvet.InvalidCallError as error:
            print(error)
        print("with the mask expanded:", list(layer(tokens, padding.expand(4, 1, 1500, 1500)).shape))


if __name__ == "__main__":
    main()
