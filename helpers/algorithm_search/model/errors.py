"""The ways in which a well-formed convolution can fail."""


class ConvError(Exception):
    """Any of the failures below."""


class NotApplicable(ConvError, ValueError):
    """The algorithm cannot compute a convolution of this kind."""


class ScratchRefused(ConvError):
    """The allocator would not hand out a buffer of that size."""


class MemoryFault(ConvError):
    """An algorithm needed bytes beyond the end of its scratch buffer."""


class NoAlgorithm(ConvError):
    """The search found nothing that both applies and fits."""
