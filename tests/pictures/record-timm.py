"""Records what timm computes, for the tests to compare with: record-timm.py RESNET18.safetensors

Needs PyTorch, timm and safetensors. It also makes the two small random networks, which are the
fuzzer's seeds too.
"""

import json
import sys
from pathlib import Path

import timm
import torch
from safetensors.torch import load_file, save_file
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models.resnet import BasicBlock, Bottleneck, ResNet

HERE = Path(__file__).parent
SEEDS = HERE.parent / "fuzz/corpus/safetensors"


def features(model: ResNet, width: int, height: int) -> list[float]:
    """Of the picture that test-resnet.c draws."""
    y, x, c = torch.meshgrid(*map(torch.arange, (height, width, 3)), indexing="ij")
    pixels = (x * x * (c + 1) // 37 + y * (5 - c) + (x // 16 + y // 12) % 2 * 90) % 256
    scaled = pixels / 255 - torch.tensor(IMAGENET_DEFAULT_MEAN)
    scaled /= torch.tensor(IMAGENET_DEFAULT_STD)
    maps = model.eval().forward_features(scaled.permute(2, 0, 1)[None])
    return [round(value, 5) for value in model.forward_head(maps, pre_logits=True)[0].tolist()]


def small(block: type, channels: tuple[int, ...], path: Path) -> ResNet:
    model = ResNet(block, (1, 1, 2, 1), num_classes=2, channels=channels, zero_init_last=False)
    for name, tensor in model.state_dict().items():
        if tensor.dim() == 1:
            tensor.uniform_(0.5, 1.5)
        if name.endswith("running_mean"):
            tensor -= 1
    save_file(model.half().state_dict(), path)
    return model.float()


def main() -> None:
    torch.manual_seed(1)
    torch.set_grad_enabled(False)
    resnet18 = timm.create_model("resnet18")
    resnet18.load_state_dict(load_file(sys.argv[1]))
    recorded = {
        "basic": features(small(BasicBlock, (3, 4, 5, 8), SEEDS / "seed-basic"), 75, 58),
        "bottleneck": features(small(Bottleneck, (2, 3, 3, 4), SEEDS / "seed-bottleneck"), 75, 58),
        "resnet18": features(resnet18, 224, 224),
    }
    (HERE / "timm-features.json").write_text(json.dumps(recorded) + "\n")


if __name__ == "__main__":
    main()
