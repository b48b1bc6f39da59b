from . import identify as identify
from . import laws as laws
from . import measurement as measurement
from . import packing as packing
from . import recover as recover
from . import tensors as tensors
