"""How many decimals a worked example must show, so that a reader can check it on a calculator."""

from collections.abc import Callable
from typing import Any

import numpy as np

_MOST = 12


def decimals_for(formula: Callable[..., Any], operands: Any, result: int, least: int = 2) -> int:
    """The fewest decimals of the operands that give the formula's value to `result` decimals."""
    operands = np.asarray(operands, float)
    with np.errstate(all="ignore"):  # an operand may round to zero
        exact = np.round(formula(*operands), result)
        for decimals in range(least, _MOST):
            if np.array_equal(np.round(formula(*operands.round(decimals)), result), exact):
                return decimals
    return _MOST
