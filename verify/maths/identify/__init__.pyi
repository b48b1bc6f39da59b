from .generic import GenericProof as GenericProof
from .generic import prove_generic as prove_generic
from .routes import Identification as Identification
