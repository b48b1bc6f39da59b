from .chance import FailureBound as FailureBound
from .generic import decide_generic as decide_generic
from .question import Question as Question
from .rounded import guarded as guarded
from .schedule import decide as decide
