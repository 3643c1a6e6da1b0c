from linsep.readers.arrays.points import unlabelled
from linsep.readers.source import dataset_of_python as dataset_in_python

__all__ = ["dataset_in_python", "unlabelled"]
