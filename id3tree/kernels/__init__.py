"""The hot loops: sort, count, score, divide and route. Plain Python that numba can compile."""
