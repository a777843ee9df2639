"""Makes a trained network quick to run. It can then be neither trained nor saved."""

from itertools import pairwise
from threading import Lock

import torch
from timm.models import FeatureHooks
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_weights

from chartdata.models.device import best_dtype

# Blocks of torch, timm and effdet in which a convolution feeds the batch norm after it, and nothing else.
CHAINS = {"Sequential", "FeatureListNet", "BasicBlock", "Bottleneck", "ConvBnAct", "ConvBnAct2d", "EdgeResidual"}
CHAINS |= {"DepthwiseSeparableConv", "InvertedResidual", "MobileNetV3Features", "EfficientNetFeatures"}


class _Pool(nn.MaxPool2d):
    """A 3 x 3 maximum at stride 2. torch's also records where each came from, in four times the memory."""

    def forward(self, cells: Tensor) -> Tensor:
        if cells.shape[2] % 2 or cells.shape[3] % 2:
            return super().forward(cells)
        for _ in range(2):
            halved = torch.maximum(cells[:, :, ::2], cells[:, :, 1::2])
            halved[:, :, 1:].clamp_(min=cells[:, :, 1:-1:2])
            cells = halved.mT
        return cells


def _fold(block: nn.Module) -> None:
    for (_, before), (name, norm) in list(pairwise(block.named_children())):
        if isinstance(before, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d) and norm.running_mean is not None:
            spread = norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
            before.weight, before.bias = fuse_conv_bn_weights(before.weight, before.bias, *spread)  # type: ignore[arg-type]
            setattr(block, name, getattr(norm, "act", nn.Identity()))  # timm's norms hold the activation


def _take_turns(backbone: nn.Module) -> None:
    """Some of timm's backbones collect their features through hooks, in one store for all threads."""
    forward, lock = backbone.forward, Lock()

    def alone(pixels: Tensor) -> object:
        with lock:
            return forward(pixels)

    backbone.forward = alone


class _Packed(nn.Module):
    """A linear layer whose weights are laid out once for oneDNN, which otherwise does so at every call."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = torch.ops.mkldnn._reorder_linear_weight(layer.weight.data, 16), layer.bias

    def forward(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, "none", [], "")


def pack(network: nn.Module) -> None:
    """Doubles the speed of a decoder that reads a few tokens at a time, on a CPU in bfloat16."""
    for block in list(network.modules()):
        for name, layer in list(block.named_children()):
            if isinstance(layer, nn.Linear) and layer.weight.is_cpu and layer.weight.dtype == torch.bfloat16:
                setattr(block, name, _Packed(layer))


def fold(network: nn.Module, device: torch.device) -> None:
    """Batch norms go into their convolutions, and weights take the type and layout that they are used in."""
    for block in list(network.modules()):
        if type(block).__name__ in CHAINS:
            _fold(block)
        if any(isinstance(held, FeatureHooks) for held in vars(block).values()):
            _take_turns(block)
        pool = getattr(block, "maxpool", None)
        if device.type == "cpu" and pool and repr(pool) == repr(nn.MaxPool2d(3, 2, 1)):
            block.maxpool = _Pool(3, 2, 1)
    for layer in network.requires_grad_(False).to(device).modules():
        if isinstance(layer, nn.Conv1d | nn.Conv2d | nn.Linear):
            layer.to(best_dtype(device), memory_format=torch.channels_last)  # type: ignore[call-overload]
