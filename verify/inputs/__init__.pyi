from .designs import draw_design as draw_design
from .designs import read_code as read_code
from .designs import read_design as read_design
from .designs import read_observations as read_observations
from .laws import read_law as read_law
from .laws import read_moments as read_moments
from .teachers import labelled_in_doubles as labelled_in_doubles
from .tensors import read_tensor as read_tensor
