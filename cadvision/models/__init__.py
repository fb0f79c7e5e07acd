"""Backbones and the models of both jobs."""

from cadvision.models.heap import keep_freed_memory

keep_freed_memory()
