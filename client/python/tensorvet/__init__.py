"""Finds faults in ops and graphs for Ascend NPUs, on a machine without one.

`check` takes a description. `stand_ins` checks the attention calls of code that was written for
torch_npu; only that needs torch.
"""
from . import _native
from ._checker import Checker, check
from ._results import (Box, CallWarning, Cells, Diagnostic, Error, InvalidCallError, Result,
                       UnknownCallWarning)
from ._stand_ins import stand_ins

__version__: str = _native.version
__all__ = ["Box", "CallWarning", "Cells", "Checker", "Diagnostic", "Error", "InvalidCallError", "Result",
           "UnknownCallWarning", "check", "stand_ins"]
