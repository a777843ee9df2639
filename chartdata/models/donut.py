"""A compact Donut that reads one line of text: convolution stem, DonutSwin encoder, MBart decoder.

A CTC head on the encoder learns far sooner than the decoder does and cannot lose count in a run of zeros.
Where it is unsure the decoder proposes a reading too, and the one that both find likelier wins.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import DonutSwinConfig, MBartConfig
from transformers.models.donut.modeling_donut_swin import DonutSwinEncoder
from transformers.models.mbart.modeling_mbart import MBartDecoder

from chartdata.alphabet import ALPHABET, UNKNOWN
from chartdata.measure.crops import HEIGHT, MAX_WIDTH
from chartdata.models.device import autocast
from chartdata.models.store import Network

BLANK, EDGE = 0, 1  # BLANK also pads; EDGE starts and ends a text
WINDOW = 4
STRIDE = 4
HALVES = 2  # CTC frames for each of the encoder's: a narrow "ll" needs three, with the blank between
MAX_LENGTH = 120
BATCH = 128
CERTAIN = 0.9  # a reading this likely needs no second opinion
LONGEST_DECODED = 32  # characters; the decoder takes a step for each


@dataclass(frozen=True)
class DonutConfig:
    stem: tuple[int, int, int] = (24, 64, 96)
    width: int = 160
    encoder_layers: int = 2
    decoder_layers: int = 1
    alphabet: str = ALPHABET + UNKNOWN


def _convolution(inputs: int, outputs: int, stride: tuple[int, int], rows_padded: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, (rows_padded, 1), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _padded_width(crop: np.ndarray) -> int:
    return -(-crop.shape[1] // (STRIDE * WINDOW)) * STRIDE * WINDOW


def stack(crops: Sequence[np.ndarray]) -> Tensor:
    batch = np.zeros((len(crops), 1, HEIGHT, max(map(_padded_width, crops))), np.float32)
    for slot, crop in zip(batch, crops, strict=True):
        slot[0, :, : crop.shape[1]] = crop
    return torch.from_numpy(batch)


class Donut(Network):
    name = "donut"
    Config = DonutConfig
    positions: Tensor

    def __init__(self, config: DonutConfig) -> None:
        super().__init__(config)
        (fine, middle, coarse), width = config.stem, config.width
        self.codes = {character: code for code, character in enumerate(config.alphabet, EDGE + 1)}
        vocabulary = len(self.codes) + 2
        self.stem = nn.Sequential(
            _convolution(1, fine, (2, 2)),
            _convolution(fine, middle, (2, 2)),
            _convolution(middle, middle, (1, 1)),
            _convolution(middle, coarse, (2, 1)),
            _convolution(coarse, width, (1, 1), rows_padded=0),
        )
        self.context = nn.Conv1d(width, width, 5, padding=2)  # lets letters see across Swin's window edges
        swin = DonutSwinConfig(
            embed_dim=width,
            depths=[config.encoder_layers],
            num_heads=[4],
            window_size=WINDOW,
            mlp_ratio=2.0,
            drop_path_rate=0.0,
        )
        self.encoder = DonutSwinEncoder(swin, (WINDOW, MAX_WIDTH // STRIDE // WINDOW))
        self.norm = nn.LayerNorm(width)
        self.ctc_head = nn.Linear(width, HALVES * vocabulary)
        mbart = MBartConfig(
            vocab_size=vocabulary,
            d_model=width,
            decoder_layers=config.decoder_layers,
            decoder_attention_heads=4,
            decoder_ffn_dim=2 * width,
            max_position_embeddings=MAX_LENGTH + 2,
            dropout=0.0,
            pad_token_id=BLANK,
            is_decoder=True,
        )
        self.decoder = MBartDecoder(mbart)
        self.token_head = nn.Linear(width, vocabulary)
        phases = torch.arange(MAX_WIDTH // STRIDE)[:, None] * torch.logspace(0, -2.5, width // 2)
        self.register_buffer("positions", torch.cat([phases.sin(), phases.cos()], 1), persistent=False)

    def tokens(self, texts: Sequence[str]) -> Tensor:
        """Each text's codes, then EDGE, then padding."""
        rows = [torch.tensor([*(self.codes[character] for character in text[:MAX_LENGTH]), EDGE]) for text in texts]
        return pad_sequence(rows, batch_first=True, padding_value=BLANK)

    def encode(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's memory, and the CTC head's log probabilities."""
        frames = self.stem(pixels)[:, :, 0]
        frames = frames + functional.relu(self.context(frames))
        batch, width, length = frames.shape
        # Swin's windows are square, so the line is folded: one window holds WINDOW² frames in a row.
        grid = frames.reshape(batch, width, -1, WINDOW).permute(0, 3, 2, 1).reshape(batch, length, width)
        grid = self.encoder(grid, (WINDOW, length // WINDOW), always_partition=True)[0]
        frames = self.norm(grid.reshape(batch, WINDOW, -1, width).transpose(1, 2).reshape(batch, length, width))
        logits = self.ctc_head(frames).reshape(batch, HALVES * length, -1)
        return frames + self.positions[:length], logits.float().log_softmax(-1)

    def _ctc(self, frames: Tensor, tokens: Tensor) -> Tensor:
        lengths = (tokens > EDGE).sum(1)
        spans = torch.full_like(lengths, frames.shape[1])
        # MPS has no CTC kernel, and these tensors are small.
        on = frames.device if frames.is_cuda else torch.device("cpu")
        return functional.ctc_loss(
            frames.transpose(0, 1).to(on),
            tokens.to(on),
            spans.to(on),
            lengths.to(on),
            reduction="none",
            zero_infinity=self.training,
        ).to(frames.device)

    def surprise(self, memory: Tensor, frames: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Each text's negative log likelihood by the CTC head (infinite if it cannot fit), and by the decoder."""
        previous = functional.pad(tokens[:, :-1], (1, 0), value=EDGE)
        logits = self.token_head(self.decoder(previous, encoder_hidden_states=memory, use_cache=False)[0]).float()
        by_decoder = functional.cross_entropy(logits.transpose(1, 2), tokens, ignore_index=BLANK, reduction="none")
        return self._ctc(frames, tokens), by_decoder.sum(1)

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

    def _read_batch(self, pixels: Tensor, quick: bool) -> list[tuple[str, float]]:
        memory, frames = self.encode(pixels)
        if quick and UNKNOWN in self.codes:
            frames[..., self.codes[UNKNOWN]] = -1e4
        aligned = [self._spell([code for code, _ in groupby(row)]) for row in frames.argmax(-1).tolist()]
        read = list(zip(aligned, (-self._ctc(frames, self.tokens(aligned))).exp().clamp(max=1).tolist(), strict=True))
        asked = [row for row, (says, chance) in enumerate(read) if chance < CERTAIN and len(says) <= LONGEST_DECODED]
        if quick or not asked:
            return read
        memory, frames = memory[asked], frames[asked]
        written = self._decode(memory, max(len(aligned[row]) for row in asked) + 3)
        readings = [aligned[row] for row in asked] + [self._spell(codes) for codes in written]
        tokens = self.tokens(readings).to(self.device)
        by_ctc, by_decoder = self.surprise(memory.repeat(2, 1, 1), frames.repeat(2, 1, 1), tokens)
        chances = (-by_ctc).exp().clamp(max=1).tolist()
        for place, which in enumerate((0.7 * by_ctc + 0.3 * by_decoder).view(2, -1).argmin(0).tolist()):
            read[asked[place]] = readings[which * len(asked) + place], chances[which * len(asked) + place]
        return read

    def _batches(self, crops: Sequence[np.ndarray]) -> Iterator[tuple[list[int], Tensor]]:
        """Only equal widths share a batch, so padding never varies."""
        by_width = defaultdict(list)
        for index, crop in enumerate(crops):
            by_width[_padded_width(crop)].append(index)
        for indices in by_width.values():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                yield batch, stack([crops[index] for index in batch]).to(self.device)

    @torch.inference_mode()
    def read(self, crops: Sequence[np.ndarray], quick: bool = False) -> list[tuple[str, float]]:
        """Each crop's text and its probability.

        A `quick` reading is the CTC head's alone, in the letters that it knows.
        """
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
                for index, frames in zip(batch, self.encode(pixels)[1], strict=True):
                    tokens = self.tokens(choices[index])
                    found[index] = (-self._ctc(frames.expand(len(tokens), -1, -1), tokens)).exp().cpu().numpy()
        return [found[index] for index in range(len(crops))]
