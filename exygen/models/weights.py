"""Loading a model's weights in the form that is quickest on this machine."""

from typing import Any

import torch
from transformers import AutoModelForCausalLM

_PIECE = 2**22


class _PackedLinear(torch.nn.Module):
    """oneDNN otherwise rearranges the weights at every call, which halves the speed of writing."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 16)
        self._bias = linear.bias

    def forward(self, rows: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(rows, self._packed, self._bias, "none", [], "")


class _WidenedLinear(torch.nn.Module):
    """Computes in float32 from weights kept in bfloat16, in half the memory.

    The weights are widened in pieces that stay in the processor's cache.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._pieces = torch.split(linear.weight.detach(), max(_PIECE // linear.in_features, 1))
        self._bias = linear.bias

    def forward(self, rows: torch.Tensor) -> Any:
        output = torch.cat([rows @ piece.float().T for piece in self._pieces], dim=-1)
        return output if self._bias is None else output + self._bias


def load_weights(folder: str) -> Any:
    model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16)
    model.eval()
    if device := torch.accelerator.current_accelerator(check_available=True):
        return model.to(device)
    # A processor without bfloat16 emulates it, many times slower.
    replacement = _PackedLinear if _has_bfloat16() else _WidenedLinear
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is torch.nn.Linear:
                setattr(module, name, replacement(child))
    if replacement is _WidenedLinear:
        model.get_input_embeddings().register_forward_hook(lambda _, __, output: output.float())
    return model


def _has_bfloat16() -> bool:
    supported = getattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", None)
    return bool(supported and supported())
