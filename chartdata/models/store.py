"""A network on disk: a folder with config.json and half-precision model.safetensors."""

import hashlib
import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from chartdata.errors import ModelError
from chartdata.files import replacing

FORMAT_VERSION = 1
WEIGHTS, CONFIG = "model.safetensors", "config.json"


class Network(torch.nn.Module):
    """Built from a dataclass, which is stored with the weights."""

    name: ClassVar[str]
    Config: ClassVar[type]

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


N = TypeVar("N", bound=Network)


def shipped() -> Path:
    return Path(str(files("chartdata.weights")))


def write(network: Network, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    header = {"format_version": FORMAT_VERSION, "network": network.name, "config": asdict(network.config)}
    with replacing(folder / WEIGHTS) as weights, replacing(folder / CONFIG) as config:
        weights.write_bytes(save(tensors))
        config.write_text(json.dumps(header, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read(kind: type[N], folder: Path) -> N:
    try:
        header = json.loads((folder / CONFIG).read_bytes())
        if header["format_version"] > FORMAT_VERSION:
            raise ModelError(f"{folder} was saved by a newer chartdata; upgrade to load it")
        if header["network"] != kind.name:
            raise ModelError(f"{folder} holds a {header['network']} network, not {kind.name}")
        network = kind(TypeAdapter(kind.Config).validate_python(header["config"]))
        network.load_state_dict(load_file(folder / WEIGHTS))
    except FileNotFoundError:
        raise ModelError(f"the {kind.name} network is missing: {folder} needs {CONFIG} and {WEIGHTS}") from None
    except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise ModelError(f"the {kind.name} network in {folder} is damaged: {str(error).splitlines()[0]}") from error
    return network.eval()


def fingerprint(folder: Path) -> str:
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()[:16]
