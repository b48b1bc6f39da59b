"""`check`: certificates."""

from verify import api
from verify.cli.output import PATHS, ManyFiles, Output, file_by_file
from verify.commands.registry import Command


def run(request: ManyFiles) -> Output:
    return file_by_file(api.check, request, "accepted")


COMMAND = Command(
    name="check", summary="Recheck certificates.", request=ManyFiles, run=run, own_options={"paths": PATHS}
)
