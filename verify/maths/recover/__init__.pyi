from .data import Observations as Observations
from .data import teacher_observations as teacher_observations
from .optimality import Answer as Answer
from .optimality import Optimality as Optimality
from .optimality import same_tensor as same_tensor
from .solver import Solver as Solver
