"""One target under libFuzzer, which keeps the inputs that reach new code.

    pip install atheris
    python -m tests.fuzz.guided TARGET -max_total_time=600

It stops at the first failure, and writes that input to a file named crash-….
"""

import random
import sys
import tempfile
from pathlib import Path

import atheris
import trustme

from tests.fuzz.mutate import mutate

with atheris.instrument_imports(include=["threadpost"], enable_loader_override=False):
    import threadpost.app  # noqa: F401
    from tests.fuzz.targets import TARGETS, rigged
    from tests.support.network import Network


def mutate_either_way(data, most_bytes, seed):
    if seed % 2:
        return atheris.Mutate(data, most_bytes)
    return mutate(random.Random(seed), data)[:most_bytes]


def main(name, *options):
    folder = Path(tempfile.mkdtemp(prefix="threadpost-fuzz-"))  # libFuzzer exits without unwinding
    corpus = folder / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(TARGETS[name].seeds):
        (corpus / str(number)).write_bytes(seed)
    with Network(folder, trustme.CA()) as network, rigged(network) as rig:
        arguments = [name, str(corpus), "-max_len=8000", *options]
        atheris.Setup(
            arguments, lambda data: rig.attempt(name, data), custom_mutator=mutate_either_way
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
