"""The names of the routes. They stand apart from the routes, so that listing them imports nothing heavy."""

from enum import StrEnum


class RouteName(StrEnum):
    """Each can be asked for, and a result reports one of them."""

    AUTO = "auto"
    FULL_RANK = "full_rank"
    COMPLETE = "complete"
    BINARY = "binary"
    SPAN = "span"
    SPLITS = "splits"
    STRUCTURED = "structured"
    ALGEBRAIC = "algebraic"
    SUPPORT_MINORS = "support_minors"
    CATALECTICANT = "catalecticant"
    NUMERICAL = "numerical"
    ENCLOSURE = "enclosure"
