"""The bulk number parser agrees with Python's float() to the last bit."""

import math
import random

import numpy as np
import pytest

from slr_widgets.io.delimited import DelimitedGrid


def parse_column(texts, decimal_mark="."):
    grid = DelimitedGrid("".join(f"{text};\n" for text in texts), ";")
    return grid.parse_plain_numbers(0, np.arange(len(texts)), decimal_mark).tolist()


def test_random_digit_strings_are_correctly_rounded():
    rng, texts = random.Random(0), []
    for _ in range(40_000):
        digits = "".join(rng.choices("0123456789", k=rng.randint(1, 19)))
        position = rng.randint(0, len(digits))
        texts.append(f"{rng.choice(['', '-'])}{digits[:position]}.{digits[position:]}")
    assert parse_column(texts) == list(map(float, texts))


def test_halfway_cases_round_to_even():
    texts = [f"{2**53 + offset}" for offset in range(8)] + [f"{2**52 + i}.5" for i in range(4)]
    texts += [f"{2**51 + 1}.25", f"{2**51 + 1}.75", "9" * 19]
    texts += [f"{2**53 - 1}.5", f"{2**52 - 1}.75", "0.99999999999999995", "0", "." + "9" * 19]
    assert parse_column(texts) == list(map(float, texts))


@pytest.mark.parametrize(
    "text",
    ["", "-", ".", "1.2.3", "1-2", "--1", "1e3", "1,5", "1 2", '12"', "1" * 20, "x" + "1" * 30],
)
def test_other_text_is_left_to_the_general_parser(text):
    assert math.isnan(parse_column([text, "7"])[0])
