"""Exponential and activation functions on SIMD vectors. The polynomials are minimax fits, with errors below 1e-6.

The functions named `approximate_*` are for int8 inference, whose quantization errors of about 1% exceed theirs. They
raise a short polynomial to a power, which takes less than half of the instructions.
"""

import math

from meepo.kernels.cpu.simd import Vec, absolute, add_exponent, select_by_sign
from meepo.utils.jit import jit_inline

LOG2_E = math.log2(math.e)
ROUNDING_BIAS = 1.5 * 2**23  # adding this to a float32 leaves the nearest integer in the low bits of the mantissa
SUBNORMAL_GUARD = 1e-18  # added to a decaying state, so that neither it nor its square is a slow subnormal number
NORMAL_PDF_AT_ZERO = 1 / math.sqrt(2 * math.pi)


@jit_inline
def _exp2(x: Vec) -> Vec:
    """Return `2 ** x` for x in [-126, 127]: a polynomial in the fraction `f = x - round(x)`, times `2 ** round(x)`."""
    biased = x + ROUNDING_BIAS
    f = x - (biased - ROUNDING_BIAS)
    polynomial = 0.693146986 + f * (0.240222481 + f * (0.0555072848 + f * (0.00967123193 + f * 0.00132652259)))
    return add_exponent(1.0 + f * polynomial, biased)


@jit_inline
def exp(x: Vec) -> Vec:
    """Return `e ** x`, clamped to [2 ** -40, 2 ** 40] so that products do not become slow subnormal numbers."""
    return _exp2(min(max(x * LOG2_E, -40.0), 40.0))


@jit_inline
def sigmoid(x: Vec) -> Vec:
    return 1.0 / (1.0 + exp(x * -1.0))


@jit_inline
def silu(x: Vec) -> Vec:
    return x / (1.0 + exp(x * -1.0))


@jit_inline
def silu_derivative(x: Vec) -> Vec:
    s = sigmoid(x)
    return s + x * s * (1.0 - s)


@jit_inline
def softplus(x: Vec) -> Vec:
    """Return `max(x, 0) + log1p(exp(-|x|))`. Estrin's scheme shortens the polynomial's dependency chain."""
    t = _exp2(max(absolute(x) * -LOG2_E, -40.0))
    square = t * t
    low_terms = (0.999999836 + t * -0.499976993) + square * (0.332801736 + t * -0.245235868)
    high_terms = (0.178255091 + t * -0.108857952) + square * (0.0449444695 + t * -0.0087833023)
    return max(x, 0.0) + t * (low_terms + square * square * high_terms)


@jit_inline
def _clamp_magnitude(x: Vec) -> Vec:
    """Return `min(|x|, 6)`. The tail of the standard normal distribution beyond 6 is negligible."""
    return min(absolute(x), 6.0)


@jit_inline
def log2_normal_tail(x: Vec) -> Vec:
    """Return `log2(P(X > |x|))` for a standard normal X."""
    a = _clamp_magnitude(x)
    high_terms = -0.0521312646 + a * (0.00719420061 + a * -0.000487599432)
    return -1.00000511 + a * (-1.15098212 + a * (-0.459620449 + a * high_terms))


@jit_inline
def gelu(x: Vec, log2_tail: Vec) -> Vec:
    """Return GELU, given `log2_tail = log2_normal_tail(x)`."""
    return max(0.0, x) - _clamp_magnitude(x) * _exp2(log2_tail)


@jit_inline
def gelu_derivative(x: Vec) -> Vec:
    a = _clamp_magnitude(x)
    derivative_at_minus_a = _exp2(log2_normal_tail(x)) - a * NORMAL_PDF_AT_ZERO * _exp2(a * a * (-0.5 * LOG2_E))
    return select_by_sign(x, derivative_at_minus_a, 1.0 - derivative_at_minus_a)


@jit_inline
def _square(x: Vec) -> Vec:
    return x * x


@jit_inline
def approximate_gelu(x: Vec) -> Vec:
    """The absolute error is below 5e-4."""
    a = min(absolute(x), 4.0)
    root = 0.843087267 + a * (-0.17329604 + a * (-0.0509576496 + a * 0.0119886467))
    return max(0.0, x) - a * _square(_square(root))


@jit_inline
def approximate_silu(x: Vec) -> Vec:
    """The error is below 0.25% of `abs(result) + 0.3`."""
    clamped = min(x, 14.0)
    root = 1.0 + clamped * (-0.0625 + clamped * 0.00211914)
    return x / (1.0 + _square(_square(_square(_square(root)))))


@jit_inline
def approximate_softplus(x: Vec) -> Vec:
    """The error is below 1.5% of `result + 0.01`."""
    a = min(absolute(x), 10.0)
    root = 0.956921105 + a * (-0.0945013483 + a * (0.000742509431 + a * 0.000240856664))
    return max(0.0, x) + _square(_square(_square(root)))


@jit_inline
def approximate_decay(x: Vec) -> Vec:
    """Return `e ** x` for x <= 0. The error is below 0.2% of `1.001 - result`."""
    clamped = max(x, -8.0)
    return _square(_square(_square(1.0 + clamped * (0.124751385 + clamped * 0.00693914349))))
