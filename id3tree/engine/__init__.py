"""The inner loops: presort, find splits, choose, partition and route. numba can compile them."""
