"""Rows of inputs that look, to a model, somewhat like its real ones."""

import numpy as np


def noise(rng, shape, scale=1):
    return np.float32(rng.normal(0, scale, (8, *shape)))


def pictures(rng, size, low, channels_first=False):
    """Coloured ellipses on a plain ground, with a little grain, from `low` to 1."""
    y, x = np.meshgrid(*(np.linspace(0, 1, n) for n in size), indexing="ij")
    rows = np.empty((4, *size, 3))
    for picture in rows:
        picture[:] = rng.random(3)
        for centre_y, centre_x, height, width in rng.random((12, 4)):
            inside = np.hypot((y - centre_y) / height, (x - centre_x) / width) < 0.3
            picture[inside] = rng.random(3)
    rows = np.clip(rows + rng.normal(0, 0.02, rows.shape), 0, 1) * (1 - low) + low
    return np.float32(rows.transpose(0, 3, 1, 2) if channels_first else rows)[:, None]


def pixels(rng):
    return np.uint8(pictures(rng, (32, 32), 0, channels_first=True) * 255)


def spectrogram(rng):
    """Three frames of 40 int8 bands a row, in which each sound lasts a few rows."""
    sounds = np.repeat(rng.uniform(-250, 150, (250, 1, 1, 10)), 4, axis=3)
    rows = np.repeat(sounds, 4, axis=0) + rng.normal(0, 10, (1000, 1, 3, 40))
    return np.int8(np.clip(rows, -128, 127))


def voice(rng):
    """576 samples at 16 kHz of a pitch and its harmonics."""
    time = np.arange(576) / 16000
    harmonics = np.arange(1, 20)[:, None]
    pitches, levels = rng.uniform(90, 250, (8, 1, 1, 1)), rng.random((8, 1, 19, 1)) / harmonics
    return np.float32(0.2 * (levels * np.sin(2 * np.pi * pitches * harmonics * time)).sum(axis=2))
