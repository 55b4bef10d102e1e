"""Least squares by Gram-Schmidt. Compiled loops give the same digits whatever threads a BLAS would use."""

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.lanes import LANES, load, load_padded, multiply_add, spread, total

# A vector counts as dependent when less than this share of its length is outside the earlier ones' span.
_INDEPENDENT_SHARE = 1e-11


@borrowing_kernel
def dot(left: np.ndarray, right: np.ndarray) -> float:
    # Four sums at once, because each addition waits for the one before it.
    first = second = third = fourth = spread(0.0)
    whole = len(left) // (4 * LANES) * (4 * LANES)
    for start in range(0, whole, 4 * LANES):
        first = multiply_add(load(left, start), load(right, start), first)
        second = multiply_add(load(left, start + LANES), load(right, start + LANES), second)
        third = multiply_add(load(left, start + 2 * LANES), load(right, start + 2 * LANES), third)
        fourth = multiply_add(load(left, start + 3 * LANES), load(right, start + 3 * LANES), fourth)
    for start in range(whole, len(left), LANES):
        first = multiply_add(load_padded(left, start, 0.0), load_padded(right, start, 0.0), first)
    return total((first + second) + (third + fourth))


@kernel
def normalise(vector: np.ndarray) -> float:
    """Scale to length 1 and return the former length. A zero or non-finite vector becomes 0, of length 0."""
    largest = 1.0
    squares = dot(vector, vector)
    if not 1e-250 < squares < 1e250:
        # SI values can be too small or too large to square.
        largest = 1e-300
        for index in range(len(vector)):
            largest = max(largest, abs(vector[index]))
        for index in range(len(vector)):
            vector[index] /= largest
        squares = dot(vector, vector)
    usable = 1e-250 < squares < np.inf
    shrink = 1 / np.sqrt(squares)
    for index in range(len(vector)):
        vector[index] = vector[index] * shrink if usable else 0.0
    return largest * np.sqrt(squares) if usable else 0.0


@kernel
def project_out(basis: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Remove the parts along orthonormal rows, twice for accuracy, and return their sizes."""
    parts = np.zeros(len(basis))
    for _ in range(2):
        for place in range(len(basis)):
            direction = basis[place]
            part = dot(direction, vector)
            parts[place] += part
            for index in range(len(vector)):
                vector[index] -= part * direction[index]
    return parts


@kernel
def orthonormalise(vectors: np.ndarray) -> np.ndarray:
    """Turn the rows into an orthonormal basis, in place, with zeros for dependent ones.

    Row j of the result turns a vector's coordinates in the basis into the coefficient of the j-th
    original row.
    """
    count = len(vectors)
    inverse = np.zeros((count, count))
    for place in range(count):
        length = normalise(vectors[place])
        parts = project_out(vectors[:place], vectors[place])
        remaining = normalise(vectors[place])
        if remaining < _INDEPENDENT_SHARE:
            for index in range(vectors.shape[1]):
                vectors[place, index] = 0.0
            continue
        inverse[place, place] = 1 / (remaining * length)
        for earlier in range(place):
            inverse[earlier, place] = -dot(inverse[earlier, :place], parts) / remaining
    return inverse


@kernel
def least_squares(vectors: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficient of each row, and how much the sum of squares grows with its square if it is left out.

    The second is given as a length: leaving out a row with coefficient c adds (c * length)². The rows
    become a basis and the target its residual.
    """
    inverse = orthonormalise(vectors)
    coordinates = project_out(vectors, target)
    coefficients, lengths = np.zeros(len(vectors)), np.zeros(len(vectors))
    for place in range(len(vectors)):
        coefficients[place] = dot(inverse[place], coordinates)
        spread = normalise(inverse[place])
        lengths[place] = 1 / spread if spread else 0.0
    return coefficients, lengths


@kernel
def normalise_rows(vectors: np.ndarray) -> np.ndarray:
    lengths = np.empty(len(vectors))
    for place in range(len(vectors)):
        lengths[place] = normalise(vectors[place])
    return lengths
