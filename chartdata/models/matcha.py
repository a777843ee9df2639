"""Matcha (Pix2Struct): a picture in, the text of its table out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from PIL import Image, ImageDraw, ImageFont
from safetensors import SafetensorError
from transformers import AutoTokenizer, Pix2StructForConditionalGeneration, Pix2StructImageProcessor

from chartdata import defaults, fonts
from chartdata.errors import ModelError, OfflineError
from chartdata.evidence import Decoded, Ending
from chartdata.models.device import best_dtype

FILES = ["*.json", "*.safetensors", "*.model"]
PROMPT = "Generate underlying data table of the figure below:"
MAX_TOKENS = 512


def locate(name: str) -> Path:
    """The folder that holds the model, downloaded first if there is no copy."""
    if Path(name).is_dir():
        return Path(name)
    revision = defaults.MATCHA_REVISION if name == defaults.MATCHA else None
    cause = "it has no safetensors"
    for local_only in (True, False):  # a copy is used without asking the network
        try:
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=FILES, local_files_only=local_only))
        except HFValidationError:
            raise ModelError(f"Matcha: {name} is neither a folder nor the name of a model on huggingface.co") from None
        except Exception as error:  # the hub passes on its HTTP client's errors too
            cause = type(error).__name__
            continue
        if any(folder.glob("*.safetensors")):
            return folder
    pin = f" --revision {revision}" if revision else ""
    raise OfflineError(
        f"There is no copy of the Matcha model {name} here, and it could not be "
        f"downloaded from huggingface.co ({cause}). On a machine with a network, run\n"
        f"    hf download {name}{pin} --exclude '*.bin' --local-dir matcha\n"
        f"then copy the folder here and pass `--matcha matcha`. `--route geometry` needs no download."
    )


def with_prompt(image: Image.Image) -> Image.Image:
    """The model was trained to find its prompt printed above the picture, at the picture's width."""
    font = ImageFont.truetype(fonts.SANS, 36)
    _, _, right, bottom = font.getbbox(PROMPT)
    header = Image.new("RGB", (int(right) + 10, int(bottom) + 10), "white")
    ImageDraw.Draw(header).text((5, 5), PROMPT, "black", font)
    width = max(header.width, image.width)
    top, body = (
        part.resize((width, max(1, part.height * width // part.width)), Image.Resampling.LANCZOS)
        for part in (header, image)
    )
    page = Image.new("RGB", (width, top.height + body.height))
    page.paste(top)
    page.paste(body, (0, top.height))
    return page


def runaway_start(tokens: Sequence[int]) -> int | None:
    """Where the second copy begins, if the tokens end in one stretch repeated too long to be data."""
    for period in range(1, len(tokens) // 4 + 1):
        span = max(4 * period, 48)
        if span <= len(tokens) and tokens[-span:-period] == tokens[period - span :]:
            return len(tokens) - span + period
    return None


class Matcha:
    def __init__(self, name: str, device: torch.device) -> None:
        folder = locate(name)
        self.device = device
        self.identity = f"{name}@{folder.name}" if folder != Path(name) else folder.resolve().name
        self.dtype = best_dtype(device, overflows_float16=True)
        try:
            model: Any = Pix2StructForConditionalGeneration.from_pretrained(
                folder, dtype=self.dtype, use_safetensors=True
            )
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
            # is_vqa would have the processor download a font to draw the prompt with.
            self.processor = Pix2StructImageProcessor.from_pretrained(folder, is_vqa=False)
        except (OSError, ValueError, SafetensorError) as error:
            raise ModelError(f"{folder} does not hold a whole Matcha model: {error}") from error
        self.model = model.to(device).eval()

    @torch.inference_mode()
    def __call__(self, images: Sequence[Image.Image]) -> list[Decoded]:
        """Decodes greedily. A finished table leaves the batch, so one long table does not slow the rest."""
        inputs = self.processor([with_prompt(image) for image in images], return_tensors="pt").to(self.device)
        mask = inputs["attention_mask"]
        memory = self.model.encoder(inputs["flattened_patches"].to(self.dtype), attention_mask=mask)[0]
        config = self.model.config.text_config
        last = torch.full((len(images), 1), config.pad_token_id, device=self.device)
        tokens: list[list[int]] = [[] for _ in images]
        endings: list[Ending] = ["cut_off"] * len(images)
        active, cache = list(range(len(images))), None
        for _ in range(MAX_TOKENS):
            step = self.model(
                encoder_outputs=(memory,),
                attention_mask=mask,
                decoder_input_ids=last,
                cache=cache,
                use_cache=True,
            )
            cache, last = step.cache, step.logits[:, -1:].argmax(-1)
            for index, token in zip(active, last[:, 0].tolist(), strict=True):
                tokens[index].append(token)
                if token == config.eos_token_id:
                    endings[index] = "complete"
                elif (start := runaway_start(tokens[index])) is not None:
                    endings[index] = "repeating"
                    del tokens[index][start:]
            going = [row for row, index in enumerate(active) if endings[index] == "cut_off"]
            if not going:
                break
            if len(going) < len(active):
                rows = torch.tensor(going, device=self.device)
                cache.reorder_cache(rows)
                memory, mask, last, active = memory[rows], mask[rows], last[rows], [active[row] for row in going]
        texts = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [Decoded(text, ending) for text, ending in zip(texts, endings, strict=True)]
