"""`run`: case files."""

from verify import api
from verify.cli.output import PATHS, ManyFiles, Output, file_by_file
from verify.commands.registry import Command


def run(request: ManyFiles) -> Output:
    return file_by_file(api.run, request, "passed")


COMMAND = Command(name="run", summary="Run case files.", request=ManyFiles, run=run, own_options={"paths": PATHS})
