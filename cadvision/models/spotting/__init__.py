"""CADTransformer."""

from cadvision.models.spotting.cadtransformer import CADTransformer
from cadvision.models.spotting.grouping import MeanShiftGrouper
from cadvision.models.spotting.heads import BoxHead, OffsetHead, SemanticHead
from cadvision.models.spotting.tiler import Tiler
from cadvision.models.spotting.transformer import KnnTransformer
from cadvision.models.spotting.voting import VotingGrouper

__all__ = [
    "BoxHead",
    "CADTransformer",
    "KnnTransformer",
    "MeanShiftGrouper",
    "OffsetHead",
    "SemanticHead",
    "Tiler",
    "VotingGrouper",
]
