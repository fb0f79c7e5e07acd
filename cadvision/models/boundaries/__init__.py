"""Boundary Attention: encoders, refinement blocks and losses."""

from cadvision.models.boundaries.backbone_encoder import BackboneEncoder
from cadvision.models.boundaries.boundary_attention import BoundaryAttention
from cadvision.models.boundaries.conv_encoder import ConvEncoder
from cadvision.models.boundaries.fit_loss import JunctionFitLoss
from cadvision.models.boundaries.mixer import NeighborhoodMixer
from cadvision.models.boundaries.paper_loss import BoundaryAttentionLoss

__all__ = [
    "BackboneEncoder",
    "BoundaryAttention",
    "BoundaryAttentionLoss",
    "ConvEncoder",
    "JunctionFitLoss",
    "NeighborhoodMixer",
]
