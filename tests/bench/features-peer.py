"""The side of features.py that needs PyTorch and timm. Times leave out starting and loading."""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from safetensors.torch import load_file
from torchvision.datasets import ImageFolder

BATCH = 16


def make(folder: str, count: str) -> None:
    """Photographs of 640 x 480 in four classes: coloured blotches, with grain."""
    grain = np.random.default_rng(0).integers(0, 24, (480, 640, 3), dtype=np.uint8)
    for number in range(int(count)):
        path = Path(folder, f"class-{number % 4}", f"{number}.jpg")
        path.parent.mkdir(parents=True, exist_ok=True)
        blotches = np.random.default_rng(number).integers(0, 232, (12, 16, 3), dtype=np.uint8)
        smooth = np.asarray(Image.fromarray(blotches).resize((640, 480), Image.Resampling.BILINEAR))
        Image.fromarray(smooth + grain).save(path, quality=90)


def crop(folder: str, pixels: str, count: str) -> None:
    paths = sorted(Path(folder).rglob("*.jpg"))[: int(count)]
    np.stack([np.asarray(Image.open(path).resize((224, 224))) for path in paths]).tofile(pixels)


def load(name: str, weights: str, threads: str) -> Any:
    torch.set_num_threads(int(threads))
    model = timm.create_model(f"{name}.a1_in1k")
    model.load_state_dict(load_file(weights))
    model.reset_classifier(0)
    model = model.eval().to(memory_format=torch.channels_last)
    model(torch.zeros(BATCH, 3, 224, 224).to(memory_format=torch.channels_last))
    return model


def forward(name: str, weights: str, threads: str, pixels: str, features: str) -> None:
    model = load(name, weights, threads)
    pictures = torch.from_numpy(np.fromfile(pixels, np.uint8)).reshape(-1, 224, 224, 3)
    mean, deviation = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))
    inputs = ((pictures / 255 - mean) / deviation).permute(0, 3, 1, 2)
    start = time.perf_counter()
    results = torch.cat([model(batch) for batch in inputs.split(BATCH)])
    print(time.perf_counter() - start)
    results.numpy().tofile(features)


def read_folder(name: str, weights: str, threads: str, folder: str) -> None:
    model = load(name, weights, threads)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    start = time.perf_counter()
    for batch, _ in torch.utils.data.DataLoader(
        ImageFolder(folder, transform), BATCH, num_workers=int(threads)
    ):
        model(batch.to(memory_format=torch.channels_last))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    jobs: dict[str, Any] = {"make": make, "crop": crop, "forward": forward, "folder": read_folder}
    with torch.inference_mode():
        jobs[sys.argv[1]](*sys.argv[2:])
