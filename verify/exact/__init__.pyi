from . import balls as balls
from . import symbolic as symbolic
from .rationals import fmpq as fmpq
from .rationals import fmpz as fmpz
from .rationals import primitive as primitive
from .rationals import rational as rational
