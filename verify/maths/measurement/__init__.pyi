from .designs import Design as Design
from .designs import design_of as design_of
from .designs import exact_row as exact_row
from .designs import random_design as random_design
from .kernels import MeasurementRank as MeasurementRank
from .kernels import kernel_tensor as kernel_tensor
from .kernels import measurement_rank as measurement_rank
from .matrices import exact_monomials as exact_monomials
