from . import dense as dense
from .covering import finite_model as finite_model
from .expansion import Expansion as Expansion
from .expansion import expansions as expansions
from .experiments import TinyModel as TinyModel
from .experiments import tiny_models as tiny_models
from .literal import WorkedExample as WorkedExample
from .nets import smallest_net as smallest_net
