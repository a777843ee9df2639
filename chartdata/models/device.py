"""Where the networks run, and in which precision."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from threading import Lock

import torch

from chartdata.errors import DeviceError, UsageError

# oneDNN compiles kernels for each size of picture. By default it keeps so many that memory grows by 400 MB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "320")
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")  # torch's own copies of them
_SHARING, _MPS = Lock(), Lock()


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError:
        raise UsageError(f"unknown device {name!r}: use auto, cpu, cuda, cuda:N or mps") from None
    if device.type != "cpu" and (
        device.type != choose_device().type or (device.index or 0) >= torch.accelerator.device_count()
    ):
        raise DeviceError(f"this machine has no device {name!r}; use --device cpu")
    return device


def best_dtype(device: torch.device, *, overflows_float16: bool = False) -> torch.dtype:
    """The fastest type that the hardware computes natively. Emulated bfloat16 is slower than float32."""
    if device.type == "cpu":
        return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    if not overflows_float16:
        return torch.float16  # three more bits than bfloat16 for sub-pixel positions
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float32


def share_cores(count: int) -> None:
    """For the calling thread alone. torch also takes the count as the default for new threads, so that is put back."""
    with _SHARING:
        usual = torch.get_num_threads()
        torch.set_num_threads(count)
        with ThreadPoolExecutor(1) as other:
            other.submit(torch.set_num_threads, usual)


def turn_on(device: torch.device) -> AbstractContextManager[object]:
    """Two threads on Apple's GPU at once abort the process."""
    return _MPS if device.type == "mps" else nullcontext()


def autocast(device: torch.device) -> torch.autocast:
    dtype = best_dtype(device)
    return torch.autocast(device.type, dtype, enabled=dtype != torch.float32)
