"""Several samples from each thing that is costly to generate."""


def reused_index(sample: int, reuse: int, interleaved: int) -> int:
    """Which thing a sample comes from. ``interleaved`` things take turns until each has given ``reuse``.

    >>> [reused_index(sample, 2, 3) for sample in range(8)]
    [0, 1, 2, 0, 1, 2, 3, 4]
    """
    return sample // (interleaved * reuse) * interleaved + sample % interleaved
