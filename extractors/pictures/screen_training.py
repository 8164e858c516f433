"""Trains the network of `screen.py`, on invented text that it draws on photographs.

    python -m extractors.pictures.screen_training PHOTOS FONTS screen.onnx

PHOTOS is a folder of JPEG files that show no text, and FONTS one of fonts. NOTICE names those of
the shipped network. It takes about ten minutes on one core.
"""

import argparse
import random
import string
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from torch import nn

from extractors.pictures.screen import REACH, STRIDE, relative_detail

SIDE = 2 * REACH + 8 * STRIDE + 1  # of a sample
SAMPLES, STEPS, BATCH = 20_000, 10_000, 14
PHOTO_SIDE = 1500
FONT_SIZES = (4.5, 26)  # pixels; the screen meets larger text in a reduced copy
DRAWN_SIZE = 32
ALPHABETS = (
    string.digits,
    string.ascii_uppercase,
    "eeettaaooiinnsshrdlcumwfgypbvk",
    "0123456789AKPX<-/.",
)


Font = ImageFont.FreeTypeFont


def network() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs, kernel, stride in (
        (1, 16, 5, 2),
        (16, 16, 3, 2),
        (16, 32, 3, 2),
        (32, 48, 3, 2),
        (48, 48, 3, 1),
    ):
        layers += nn.Conv2d(inputs, outputs, kernel, stride), nn.BatchNorm2d(outputs), nn.ReLU()
    return nn.Sequential(*layers, nn.Conv2d(48, 1, 1))


def spread(low: float, high: float) -> float:
    """A random number that is as likely to lie in any octave."""
    return float(low * (high / low) ** random.random())


def background(photos: list[Image.Image]) -> Image.Image:
    """A part of a photograph, often with shapes or stripes, as man-made things have."""
    photo = random.choice(photos)
    side = spread(SIDE / 1.5, min(photo.size))
    x, y = (random.uniform(0, length - side) for length in photo.size)
    picture = photo.resize((2 * SIDE, 2 * SIDE), box=(x, y, x + side, y + side), reducing_gap=1)
    draw, largest = ImageDraw.Draw(picture), spread(8, 300)
    for _ in range(random.choice([0, 0, round(spread(1, 800))])):
        x, y, width, height = (
            *random.sample(range(2 * SIDE), 2),
            spread(2, largest),
            spread(2, largest),
        )
        shape = getattr(draw, random.choice(["ellipse", "rectangle", "line"]))
        shape((x, y, x + width, y + height), random.randrange(256))
    for _ in range(random.choice([0] * 8 + [1, 2])):
        stripes = np.arange(2 * SIDE) % (pitch := spread(5, 60)) < random.uniform(0.1, 0.6) * pitch
        mask = Image.fromarray(np.tile(stripes, (2 * SIDE, 1))).convert("L")
        picture.paste(
            random.randrange(256), mask=mask.rotate(random.choice([0, 90, spread(1, 90)]))
        )
    return picture.reduce(2)


def writing(fonts: list[Font]) -> Image.Image:
    """Some lines at any angle. The bands are their ink, the middles of the lines, and a card."""
    font, alphabet, leading = random.choice(fonts), random.choice(ALPHABETS), spread(36, 70)
    count, gap = random.choice([1, 1, 1, 1, 3]), random.choice(["", "", "", "", " "])
    letters = (random.choices(alphabet + " ", k=random.randint(5, 16)) for _ in range(count))
    lines = [gap.join("".join(each).strip().ljust(5, alphabet[-1])) for each in letters]
    margin = spread(8, 100)
    size = round(max(map(font.getlength, lines)) + 2 * margin), round(count * leading + 2 * margin)
    ink, middles, card = (Image.new("L", size, shade) for shade in (0, 0, 255))
    for number, line in enumerate(lines):
        y, end = margin + (number + 0.5) * leading, margin + font.getlength(line)
        ImageDraw.Draw(ink).text((margin, y), line, 255, font, "lm")
        ImageDraw.Draw(middles).line((margin + 20, y, end - 20, y), 255, 10)
    scale = spread(*FONT_SIZES) / DRAWN_SIZE
    bands = Image.merge("RGB", [ink, middles, card])
    bands = bands.resize(
        (round(2 * size[0] * scale * spread(0.7, 1.3)), round(2 * size[1] * scale))
    )
    angle = random.choice([0, random.gauss(0, 5), random.uniform(0, 360)])
    return bands.rotate(angle, Image.Resampling.BILINEAR, expand=True).reduce(2)


def sample(photos: list[Image.Image], fonts: list[Font]) -> tuple[torch.Tensor, torch.Tensor]:
    """A picture, and for each output 1 on text, 0 away from it, and -1 where either will do."""
    picture, bands = background(photos), Image.new("RGB", (SIDE, SIDE))
    if random.random() < 0.6:
        drawn = writing(fonts)
        x, y = (random.randint(REACH + 9, SIDE - REACH - 9) - side // 2 for side in drawn.size)
        bands.paste(drawn, (x, y))
        ink, _, card = bands.split()
        if random.random() < 0.5:
            picture.paste(random.randrange(256), mask=card)
        if random.random() < 0.9:
            picture = _written_on(picture, ink)
        else:  # the card is blank
            bands = Image.new("RGB", bands.size)
    inked, middles, _ = torch.tensor(np.asarray(bands) > 40).float().permute(2, 0, 1)[:, None]
    is_near = nn.functional.max_pool2d(inked, 2 * REACH + 1, STRIDE)
    inner = slice(REACH - STRIDE // 2, STRIDE // 2 - REACH)
    is_on = nn.functional.max_pool2d(middles[:, inner, inner], STRIDE + 1, STRIDE)
    detail = relative_detail(np.asarray(_as_photographed(picture)))
    return torch.tensor(detail)[None].half(), torch.where(is_on > 0, 1, -is_near)


def _written_on(picture: Image.Image, ink: Image.Image) -> Image.Image:
    """The ink may be as faint as the grain under it leaves legible."""
    shades, cover = np.asarray(picture, np.float32), np.asarray(ink) / 255
    under = shades[cover > 0] if cover.any() else shades
    contrast = spread(min(12 + 4 * under.std(), 200), 220) * (-1 if under.mean() > 127 else 1)
    return Image.fromarray((shades + contrast * cover).clip(0, 255).astype(np.uint8))


def _as_photographed(picture: Image.Image) -> Image.Image:
    blurred = picture.filter(ImageFilter.GaussianBlur(random.choice([0, 0, spread(0.2, 0.7)])))
    grain = torch.randn(SIDE, SIDE).numpy() * spread(0.2, 3)
    file = BytesIO()
    grainy = Image.fromarray((np.asarray(blurred) + grain).clip(0, 255).astype(np.uint8))
    grainy.save(file, "JPEG", quality=random.choice([98, random.randint(50, 98)]))
    return Image.open(file)


def losses(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """For each sample. One alarm on a text is enough, and one anywhere else is too many."""
    logits, labels, softplus = logits.flatten(1), labels.flatten(1), nn.functional.softplus
    on, off = (logits.masked_fill(labels != label, -30).logsumexp(1) for label in (1, 0))
    everywhere = softplus(logits * (1 - 2 * labels)) * (labels >= 0)  # speeds up the first steps
    return softplus(-on) * (labels == 1).any(1) + softplus(off) + 0.3 * everywhere.mean(1)


def fit(pictures: Sequence[torch.Tensor], labels: torch.Tensor) -> nn.Module:
    """Samples that it got wrong are drawn more often."""
    model = network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.008, STEPS, pct_start=0.1)
    chances = torch.ones(len(labels))
    for _ in range(STEPS):
        chosen, turns = chances.multinomial(BATCH, replacement=True), random.randrange(4)
        inputs = torch.stack([pictures[each] for each in chosen]).float() * random.choice([-1, 1])
        own = losses(model(inputs.rot90(turns, (2, 3))), labels[chosen].rot90(turns, (2, 3)))
        chances[chosen] = own.detach().clamp(0.1, 1)
        optimiser.zero_grad()
        own.mean().backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return nn.Sequential(model, nn.Sigmoid()).eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("photos", "fonts", "out"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    originals = (Image.open(path).convert("L") for path in sorted(options.photos.glob("*.jpg")))
    photos = [ImageOps.cover(each, (PHOTO_SIDE, PHOTO_SIDE)) for each in originals]
    fonts = [ImageFont.truetype(path, DRAWN_SIZE) for path in sorted(options.fonts.glob("*.?tf"))]
    pictures, labels = zip(*(sample(photos, fonts) for _ in range(SAMPLES)), strict=True)
    model = fit(pictures, torch.stack(labels))
    axes, example = {"x": {2: "height", 3: "width"}}, torch.zeros(1, 1, SIDE, SIDE)
    torch.onnx.export(
        model, (example,), options.out, input_names=["x"], dynamic_axes=axes, dynamo=False
    )


if __name__ == "__main__":
    main()
