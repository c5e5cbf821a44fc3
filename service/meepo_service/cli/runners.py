"""Where `meepo segment` runs the network: in this process, on a Ray cluster, or on a server."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from meepo.options import Options
from meepo_service.cli.commands import get_hardware_arguments
from meepo_service.file_segmentation import Outcomes, ReportFraction, TaskGroup, segment_group

if TYPE_CHECKING:
    from meepo.models.card import ModelCard
    from meepo.survey.files import CloudCache


class Runner(Protocol):
    def segment_groups(
        self, groups: list[TaskGroup], clouds: "CloudCache | None", report_fraction: ReportFraction
    ) -> Outcomes:
        """Run the tasks of `groups`, and yield each with its outcome as it completes."""

    def get_cards(self) -> dict[str, "ModelCard"]:
        """Return, by name, the models that may label a file: the one in the option `model`, or else all."""

    def close(self) -> None: ...


def create_runner(arguments: Namespace, options: Options) -> Runner:
    if arguments.server:
        from meepo_service.cli.server_runner import ServerRunner

        return ServerRunner(arguments.server, options)
    if arguments.ray:
        return ClusterRunner(options, get_hardware_arguments(arguments), address=arguments.ray)
    return LocalRunner(options, get_hardware_arguments(arguments), arguments.preview)


@dataclass
class LocalRunner:
    options: Options
    hardware: dict[str, str]
    preview_path: Path | None = None

    def segment_groups(
        self, groups: list[TaskGroup], clouds: "CloudCache | None", report_fraction: ReportFraction
    ) -> Outcomes:
        for group in groups:
            yield from segment_group(group, self.options, self.hardware, clouds, report_fraction, self.preview_path)

    def get_cards(self) -> dict[str, "ModelCard"]:
        from meepo.models.card import ModelCard
        from meepo.models.registry import get_shipped_cards, resolve_model_directory

        if not self.options.model:
            return get_shipped_cards()
        return {(card := ModelCard.read(resolve_model_directory(self.options.model))).name: card}

    def close(self) -> None:
        """There is no connection to close."""


@dataclass(kw_only=True)
class ClusterRunner(LocalRunner):
    """Every node must have the same models as this one."""

    address: str

    def segment_groups(
        self, groups: list[TaskGroup], clouds: "CloudCache | None", report_fraction: ReportFraction
    ) -> Outcomes:
        from meepo_service.cluster.survey import segment_on_cluster

        return segment_on_cluster(self.address, groups, self.options, self.hardware)
