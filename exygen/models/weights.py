"""Loading a model's weights in the form that is quickest on this machine."""

from typing import Any

import torch
from transformers import AutoModelForCausalLM


class _PackedLinear(torch.nn.Module):
    """oneDNN otherwise rearranges the weights at every call, which halves the speed of writing."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 16)
        self._bias = linear.bias

    def forward(self, rows: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(rows, self._packed, self._bias, "none", [], "")


def load_weights(folder: str) -> Any:
    device = torch.accelerator.current_accelerator(check_available=True)
    packs = device is None and _has_bfloat16()
    # A processor without bfloat16 emulates it, many times slower.
    dtype = torch.bfloat16 if device or packs else torch.float32
    model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    for module in list(model.modules()) if packs else ():
        for name, child in module.named_children():
            if type(child) is torch.nn.Linear:
                setattr(module, name, _PackedLinear(child))
    return model.to(device).eval() if device else model.eval()


def _has_bfloat16() -> bool:
    supported = getattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", None)
    return bool(supported and supported())
