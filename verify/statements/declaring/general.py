"""For a statement whose claims are about no instance."""

from dataclasses import dataclass

from verify.results import Document
from verify.statements.declaring.claims import Setting


@dataclass(frozen=True, kw_only=True)
class NoOptions:
    pass


class NoInstance(Setting):
    @property
    def instance(self) -> Document:
        return {}


def no_instance(_: NoOptions) -> list[NoInstance]:
    return [NoInstance()]
