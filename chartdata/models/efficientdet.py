"""The two detectors. effdet's types stay inside this module."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
import torch
from effdet import EfficientDet
from effdet.anchors import AnchorLabeler, Anchors, decode_box_outputs
from effdet.config.model_config import default_detection_model_configs
from effdet.efficientdet import FpnCombine
from effdet.loss import DetectionLoss
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import box_iou

from chartdata.evidence import Box
from chartdata.measure.maps import HEAT, PEAKS, TRAITS, Maps
from chartdata.models.device import autocast
from chartdata.models.pictures import as_batch, normalised, rescaled, thumbnail
from chartdata.models.store import Network

PIXELS_A_BATCH = 3_000_000


class _Sum(nn.Module):
    """effdet's unweighted fusion, for any picture size and without its slow stacking."""

    def __init__(self, combine: FpnCombine) -> None:
        super().__init__()
        self.offsets, self.resample = combine.inputs_offsets, combine.resample
        for step in self.resample.values():
            if hasattr(step, "upsample"):
                step.upsample = nn.Upsample(scale_factor=2)

    def forward(self, levels: list[Tensor]) -> Tensor:
        first, *others = (
            step(levels[offset]) for offset, step in zip(self.offsets, self.resample.values(), strict=True)
        )
        return sum(others, first)


def _efficientdet(**settings: Any) -> EfficientDet:
    config = default_detection_model_configs()
    config.update(
        {
            "num_levels": settings["max_level"] - settings["min_level"] + 1,
            "backbone_args": {},
            "pad_type": "",
            "act_type": "relu",
            "separable_conv": False,  # depthwise convolutions train slowly on a CPU
            "conv_bn_relu_pattern": True,
            "redundant_bias": False,
            "norm_kwargs": {"eps": 1e-5, "momentum": 0.05},
            "fpn_name": "bifpn_sum",
        }
        | settings
    )
    model = EfficientDet(config, pretrained_backbone=False, alternate_init=True)
    for module in list(model.modules()):
        if isinstance(getattr(module, "combine", None), FpnCombine):
            module.combine = _Sum(module.combine)
    return model


@dataclass(frozen=True)
class PlotAreaConfig:
    backbone: str = "mobilenetv3_large_100.ra_in1k"
    size: int = 256
    channels: int = 48
    cells: int = 2
    labels: tuple[str, ...] = ("plot_area", "legend")
    threshold: float = 0.3


class PlotAreaDetector(Network):
    """EfficientDet with its box head, on the whole picture."""

    name = "plot-area"
    Config = PlotAreaConfig

    def __init__(self, config: PlotAreaConfig) -> None:
        super().__init__(config)
        self.model = _efficientdet(
            backbone_name=config.backbone,
            backbone_indices=(2, 3),
            image_size=(config.size, config.size),
            num_classes=len(config.labels),
            min_level=3,
            max_level=6,
            anchor_scale=3.0,
            num_scales=2,
            aspect_ratios=[(1.0, 1.0), (1.4, 0.7), (0.7, 1.4), (2.8, 0.35)],
            fpn_channels=config.channels,
            fpn_cell_repeats=config.cells,
            box_class_repeats=1,
        )
        del self.backbone.blocks[self.backbone.feature_info.get("stage")[-1] :]  # past stride 16, and never used
        self.anchors = Anchors.from_config(self.model.config)
        self.labeller = AnchorLabeler(self.anchors, len(config.labels))
        self.criterion = DetectionLoss(self.model.config)

    @property
    def backbone(self) -> Any:
        return self.model.backbone

    def losses(self, pixels: Tensor, boxes: Sequence[Tensor], labels: Sequence[Tensor]) -> dict[str, Tensor]:
        """Boxes are xyxy and labels count from 0; effdet wants yxyx, and keeps 0 for the background."""
        targets = self.labeller.batch_label_anchors([b[:, [1, 0, 3, 2]] for b in boxes], [n + 1 for n in labels])
        _, by_class, by_box = self.criterion(*self.model(pixels), *targets)
        return {"class": by_class, "box": by_box * self.model.config.box_loss_weight * 3}

    @torch.inference_mode()
    def find(self, pictures: Sequence[np.ndarray]) -> list[dict[str, Box]]:
        """The likeliest box of each label, in each picture's own pixels."""
        size, labels = self.config.size, self.config.labels
        with autocast(self.device):
            outputs = self.model(as_batch([thumbnail(picture, size) for picture in pictures]).to(self.device))
        logits, offsets = (
            torch.cat([level.permute(0, 2, 3, 1).reshape(len(pictures), -1, depth) for level in levels], 1).float()
            for levels, depth in zip(outputs, (len(labels), 4), strict=True)
        )
        found: list[dict[str, Box]] = [{} for _ in pictures]
        for named, picture, scores, codes in zip(found, pictures, logits.sigmoid(), offsets, strict=True):
            for label, column in zip(labels, scores.T, strict=True):
                best, indices = column.topk(12)
                if best[0] >= self.config.threshold:
                    boxes = decode_box_outputs(codes[indices], self.anchors.boxes[indices], output_xyxy=True)
                    votes = best**2 * (box_iou(boxes[:1], boxes)[0] > 0.6)
                    shares = (votes @ boxes / votes.sum() / size).clamp(0, 1).cpu().numpy()
                    named[label] = Box(*(shares * np.tile(picture.shape[1::-1], 2)).tolist())
        return found


@dataclass(frozen=True)
class SeriesConfig:
    backbone: str = "resnet18.a1_in1k"
    backbone_args: dict[str, Any] = field(default_factory=lambda: {"layers": [1, 1, 1, 1]})
    channels: int = 64


class SeriesDetector(Network):
    """EfficientDet's backbone and BiFPN from stride 4, with dense heads: markers are far smaller than any anchor."""

    name = "series"
    Config = SeriesConfig
    MULTIPLE = 32

    def __init__(self, config: SeriesConfig) -> None:
        super().__init__(config)
        # Nodes 0 to 3 are strides 4 to 32. Down, up and down again, so that every path ends at stride 4.
        paths = [(4, [2, 3]), (3, [1, 4]), (4, [2, 4, 5]), (5, [3, 6]), (4, [6, 7]), (3, [5, 8]), (2, [0, 9])]
        nodes = [{"feat_level": level, "inputs_offsets": inputs, "weight_method": "sum"} for level, inputs in paths]
        model = _efficientdet(
            backbone_name=config.backbone,
            backbone_args=config.backbone_args,
            backbone_indices=(1, 2, 3),
            image_size=(256, 256),
            min_level=2,
            max_level=5,
            fpn_channels=config.channels,
            fpn_cell_repeats=1,
            fpn_config={"nodes": nodes},
        )
        self.backbone, self.fpn = model.backbone, model.fpn
        self.mix = nn.Sequential(
            nn.Conv2d(config.channels, 96, 1, bias=False), nn.BatchNorm2d(96), nn.ReLU(inplace=True)
        )
        self.heat_head = nn.Conv2d(96, 4 * len(HEAT), 1)  # each cell predicts its four quarters
        self.trait_head = nn.Conv2d(96, TRAITS, 1)
        rarity = torch.tensor([-6.0 if name in PEAKS else -4.0 for name in HEAT])
        self.heat_head.bias = nn.Parameter(rarity.repeat_interleave(4))

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Heat logits at stride 2, and traits at stride 4."""
        features = self.mix(self.fpn(self.backbone(pixels))[-1])
        return functional.pixel_shuffle(self.heat_head(features), 2).float(), self.trait_head(features).float()

    def _prepared(self, picture: np.ndarray, scale: float) -> np.ndarray:
        """Scaled alike in both directions, and padded with the border's colour."""
        small = rescaled(picture, scale)
        rows, columns = (math.ceil((side + 4) / self.MULTIPLE) * self.MULTIPLE - side for side in small.shape[:2])
        paper = np.median(np.concatenate([small[-1], small[:, -1]]), axis=0).tolist()
        return normalised(cv2.copyMakeBorder(small, 0, rows, 0, columns, cv2.BORDER_CONSTANT, value=paper))

    @torch.inference_mode()
    def survey(self, pictures: Sequence[np.ndarray], scales: Sequence[float]) -> list[Maps]:
        """Only equal sizes share a batch, so no picture's result depends on its neighbours."""
        inputs = [self._prepared(picture, scale) for picture, scale in zip(pictures, scales, strict=True)]
        by_size = defaultdict(list)
        for index, prepared in enumerate(inputs):
            by_size[prepared.shape].append(index)
        found = {}
        for (rows, columns, _), indices in by_size.items():
            count = max(PIXELS_A_BATCH // (rows * columns), 1)
            for batch in (indices[start : start + count] for start in range(0, len(indices), count)):
                with autocast(self.device):
                    heat, traits = self(as_batch([inputs[index] for index in batch]).to(self.device))
                for index, *planes in zip(batch, heat.sigmoid().cpu().numpy(), traits.cpu().numpy(), strict=True):
                    found[index] = Maps(planes[0], planes[1], scales[index])
        return [found[index] for index in range(len(inputs))]
