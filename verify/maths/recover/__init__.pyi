from .data import Observations as Observations
from .data import teacher_observations as teacher_observations
from .optimality import decide_optimality as decide_optimality
from .optimality import recovery_certificate as recovery_certificate
from .solver import Solver as Solver
from .unique import same_tensor as same_tensor
