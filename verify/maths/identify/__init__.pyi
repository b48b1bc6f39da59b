from .generic import prove_generic as prove_generic
from .question import Question as Question
from .rounded import guarded as guarded
from .schedule import decide as decide
