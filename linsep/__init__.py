"""Can a single perceptron compute this? Exact answers, with proofs.

>>> import linsep
>>> linsep.check("xor").verdict
'not-separable'
>>> linsep.check("and").weights
(1, 1)
"""

from linsep.errors import InputError, Undecided
from linsep.kernel import CertificateError
from linsep.questions.census.answer import CensusResult, threshold_classes
from linsep.questions.census.api import census
from linsep.questions.check.answer import Result
from linsep.questions.check.api import check, constraints, read
from linsep.questions.check.bulk import check_many
from linsep.questions.constraints.answer import Constraints
from linsep.questions.loading import load
from linsep.questions.network.answer import ClosestResult, DegreeResult, NetworkResult
from linsep.questions.network.api import closest, degree, network
from linsep.questions.train.answer import RosenblattResult, TrainResult
from linsep.questions.train.api import rosenblatt, train

__all__ = [
    "CensusResult",
    "CertificateError",
    "ClosestResult",
    "Constraints",
    "DegreeResult",
    "InputError",
    "NetworkResult",
    "Result",
    "RosenblattResult",
    "TrainResult",
    "Undecided",
    "census",
    "check",
    "check_many",
    "closest",
    "constraints",
    "degree",
    "load",
    "network",
    "read",
    "rosenblatt",
    "threshold_classes",
    "train",
]
