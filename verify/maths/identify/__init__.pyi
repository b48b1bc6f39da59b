from .generic import prove_generic as prove_generic
from .question import Question as Question
from .schedule import decide as decide
