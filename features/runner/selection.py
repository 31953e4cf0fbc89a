"""Which scenarios behave's arguments select, and in what order and company they run."""

import os
import random
from collections.abc import Sequence
from dataclasses import dataclass

from behave.configuration import Configuration
from behave.exception import InvalidFilenameError
from behave.parser import ParserError
from behave.runner_util import collect_feature_locations, parse_features

from features.stack import StackError

ONLY_BY_NAME = ("wip", "live")  # `--tags @M1` does not ask for these; `--tags @wip` does.

Batch = list[str]  # The FILE:LINE of each scenario that one behave process runs.


@dataclass(frozen=True)
class Selection:
    shared: Batch
    serial: Batch
    options: list[str]  # Behave's arguments without the paths.
    dry_run: bool

    @staticmethod
    def of(arguments: Sequence[str]) -> "Selection":
        config = Configuration(list(arguments))
        options = [word for word in arguments if os.path.normpath(word) not in config.paths]
        asked_for = str(config.tag_expression) if _names_tags(options) else ""
        left_out = {tag for tag in ONLY_BY_NAME if tag not in asked_for}
        shared, serial = [], []
        for scenario in _scenarios(config.paths or ["features"]):
            if scenario.should_run(config) and left_out.isdisjoint(scenario.effective_tags):
                batch = serial if "serial" in scenario.effective_tags else shared
                batch.append(str(scenario.location))
        if not shared and not serial:
            raise StackError("No scenario matches. Those tagged @wip or @live need --tags.")
        return Selection(shared, serial, options, config.dry_run)

    def rounds(self, jobs: int, seed: int) -> list[list[Batch]]:
        """Rounds run one after another, and the batches of a round at the same time."""
        shared, serial, order = list(self.shared), list(self.serial), random.Random(seed)
        if seed:
            order.shuffle(shared)
            order.shuffle(serial)
        rounds = [[shared[job::jobs] for job in range(jobs)], [serial]]
        if seed:
            order.shuffle(rounds)
        return [[batch for batch in batches if batch] for batches in rounds if any(batches)]


def _names_tags(options: list[str]) -> bool:
    return any(word.startswith(("--tags", "-t", "--wip", "-w")) for word in options)


def _scenarios(paths: list[str]) -> list:
    try:
        features = parse_features(collect_feature_locations(paths))
    except (FileNotFoundError, InvalidFilenameError) as error:
        raise StackError(f"There is no story or folder {error}.") from None
    except ParserError as error:
        raise StackError(str(error)) from None
    return [scenario for feature in features for scenario in feature.walk_scenarios()]
