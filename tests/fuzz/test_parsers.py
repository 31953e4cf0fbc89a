"""`FUZZ=100` tries a hundred times as many inputs, and `FUZZ_SEED` other ones."""

import os
import random

import pytest

from tests.fuzz.mutate import mutate
from tests.fuzz.targets import TARGETS, rigged

TIMES = int(os.environ.get("FUZZ", 1))


@pytest.fixture
def rig(network):
    with rigged(network) as rig:
        yield rig


@pytest.mark.timeout(300 * TIMES)
@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_refused_or_sound(rig, name):
    target, chance = TARGETS[name], random.Random(os.environ.get("FUZZ_SEED", "1"))
    for seed in target.seeds:
        assert rig.attempt(name, seed), seed
    for _ in range(target.quick * TIMES):
        data = mutate(chance, chance.choice(target.seeds))
        try:
            rig.attempt(name, data)
        except Exception as error:
            error.add_note(f"The input was {data!r}")
            raise
