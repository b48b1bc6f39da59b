"""The release number, and the version of the JSON documents that this release writes."""

__version__ = "0.2.0"
FORMAT = 1
