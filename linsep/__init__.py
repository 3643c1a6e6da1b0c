"""Can a single perceptron compute this? Exact answers, with proofs.

>>> import linsep
>>> linsep.check("xor").verdict
'not-separable'
>>> linsep.check("and").weights
(1, 1)
"""

from linsep.api.bulk import check_many
from linsep.api.counting import census
from linsep.api.deciding import check, constraints, read
from linsep.api.learning import rosenblatt, train
from linsep.api.loading import load
from linsep.api.searching import closest, degree, network
from linsep.checker import CertificateError
from linsep.errors import InputError, Undecided
from linsep.result.census import CensusResult, threshold_classes
from linsep.result.constraints import Constraints
from linsep.result.searches import ClosestResult, DegreeResult, NetworkResult
from linsep.result.training import RosenblattResult, TrainResult
from linsep.result.verdict import Result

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
