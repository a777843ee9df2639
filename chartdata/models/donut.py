"""A compact Donut that reads one line of text: convolution stem, DonutSwin encoder, MBart decoder.

A CTC head on the encoder learns far sooner than the decoder does and cannot lose count in a run of zeros.
Where it is unsure the decoder proposes a reading too, and the one that both find likelier wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import DonutSwinConfig, MBartConfig
from transformers.models.donut.modeling_donut_swin import DonutSwinEncoder
from transformers.models.mbart.modeling_mbart import MBartDecoder

from chartdata.alphabet import ALPHABET, UNKNOWN
from chartdata.measure.crops import MAX_WIDTH
from chartdata.models.reading import BLANK, CERTAIN, EDGE, MAX_LENGTH, Reader

WINDOW = STRIDE = 4  # crops are padded to a multiple of their product
HALVES = 2  # CTC frames for each of the encoder's: a narrow "ll" needs three, with the blank between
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


class Donut(Reader):
    Config = DonutConfig
    positions: Tensor

    def __init__(self, config: DonutConfig) -> None:
        super().__init__(config)
        (fine, middle, coarse), width = config.stem, config.width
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
        return self._ctc(frames, tokens), self._decoder_surprise(memory, tokens)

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
        tokens = self.tokens(readings)
        by_ctc, by_decoder = self.surprise(memory.repeat(2, 1, 1), frames.repeat(2, 1, 1), tokens)
        chances = (-by_ctc).exp().clamp(max=1).tolist()
        for place, which in enumerate((0.7 * by_ctc + 0.3 * by_decoder).view(2, -1).argmin(0).tolist()):
            read[asked[place]] = readings[which * len(asked) + place], chances[which * len(asked) + place]
        return read

    def _surprises(self, pixels: Tensor, choices: Sequence[Sequence[str]]) -> Iterator[Tensor]:
        for frames, texts in zip(self.encode(pixels)[1], choices, strict=True):
            yield self._ctc(frames.expand(len(texts), -1, -1), self.tokens(texts))

    def losses(self, pixels: Tensor, texts: Sequence[str]) -> dict[str, Tensor]:
        by_ctc, by_decoder = self.surprise(*self.encode(pixels), self.tokens(texts))
        return {"ctc": by_ctc, "decoder": 0.3 * by_decoder}
