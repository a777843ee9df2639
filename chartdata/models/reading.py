"""What the reader asks of a Donut, and what both kinds share: an MBart decoder that writes one token a character."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from chartdata.measure.crops import HEIGHT
from chartdata.models.device import autocast
from chartdata.models.store import Network

BLANK, EDGE = 0, 1  # BLANK also pads; EDGE starts and ends a text
MAX_LENGTH = 120
WIDTH_STEP = 16
CERTAIN = 0.9  # a reading this likely needs no second opinion


def _padded_width(crop: np.ndarray) -> int:
    return -(-crop.shape[1] // WIDTH_STEP) * WIDTH_STEP


def stack(crops: Sequence[np.ndarray]) -> Tensor:
    batch = np.zeros((len(crops), 1, HEIGHT, max(map(_padded_width, crops))), np.float32)
    for slot, crop in zip(batch, crops, strict=True):
        slot[0, :, : crop.shape[1]] = crop
    return torch.from_numpy(batch)


class Reader(Network):
    name = "donut"
    BATCH = 128
    decoder: nn.Module
    token_head: nn.Linear

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.codes = {character: code for code, character in enumerate(config.alphabet, EDGE + 1)}

    def losses(self, pixels: Tensor, texts: Sequence[str]) -> dict[str, Tensor]:
        """Each holds one value a text."""
        raise NotImplementedError

    def _read_batch(self, pixels: Tensor, quick: bool) -> list[tuple[str, float]]:
        raise NotImplementedError

    def _surprises(self, pixels: Tensor, choices: Sequence[Sequence[str]]) -> Iterator[Tensor]:
        """For each crop, the negative log likelihood of each of its choices."""
        raise NotImplementedError

    def tokens(self, texts: Sequence[str]) -> Tensor:
        """Each text's codes, then EDGE, then padding."""
        rows = [torch.tensor([*(self.codes[character] for character in text[:MAX_LENGTH]), EDGE]) for text in texts]
        return pad_sequence(rows, batch_first=True, padding_value=BLANK).to(self.device)

    def _decoder_surprise(self, memory: Tensor, tokens: Tensor) -> Tensor:
        previous = functional.pad(tokens[:, :-1], (1, 0), value=EDGE)
        logits = self.token_head(self.decoder(previous, encoder_hidden_states=memory, use_cache=False)[0]).float()
        each = functional.cross_entropy(logits.transpose(1, 2), tokens, ignore_index=BLANK, reduction="none")
        return each.sum(1)

    def _decode(self, memory: Tensor, limit: int) -> list[list[int]]:
        written = torch.full((len(memory), 1), EDGE, device=memory.device)
        cache = None
        for _ in range(limit):
            step = self.decoder(written[:, -1:], encoder_hidden_states=memory, cache=cache, use_cache=True)
            cache = step.cache
            written = torch.cat([written, self.token_head(step[0])[..., EDGE:].argmax(-1) + EDGE], 1)
            if (written[:, 1:] == EDGE).any(1).all():
                break
        return [row[: [*row, EDGE].index(EDGE)] for row in written[:, 1:].tolist()]

    def _spell(self, codes: Sequence[int]) -> str:
        return "".join(self.config.alphabet[code - EDGE - 1] for code in codes if code > EDGE).strip()

    def _batches(self, crops: Sequence[np.ndarray]) -> Iterator[tuple[list[int], Tensor]]:
        """Only equal widths share a batch, so padding never varies."""
        by_width = defaultdict(list)
        for index, crop in enumerate(crops):
            by_width[_padded_width(crop)].append(index)
        for indices in by_width.values():
            for start in range(0, len(indices), self.BATCH):
                batch = indices[start : start + self.BATCH]
                yield batch, stack([crops[index] for index in batch]).to(self.device)

    @torch.inference_mode()
    def read(self, crops: Sequence[np.ndarray], quick: bool = False) -> list[tuple[str, float]]:
        """Each crop's text and its probability. A `quick` reading may take less care, and keeps to known letters."""
        readings: dict[int, tuple[str, float]] = {}
        with autocast(self.device):
            for batch, pixels in self._batches(crops):
                readings.update(zip(batch, self._read_batch(pixels, quick), strict=True))
        return [readings[index] for index in range(len(crops))]

    @torch.inference_mode()
    def chances(self, crops: Sequence[np.ndarray], choices: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each crop, the probability that it says each of its choices."""
        found: dict[int, np.ndarray] = {}
        with autocast(self.device):
            for batch, pixels in self._batches(crops):
                for index, surprise in zip(batch, self._surprises(pixels, [choices[i] for i in batch]), strict=True):
                    found[index] = (-surprise).exp().cpu().numpy()
        return [found[index] for index in range(len(crops))]
