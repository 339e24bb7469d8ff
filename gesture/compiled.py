"""numba's compiler, cached as `svm` caches it. The two packages ship together, so one fallback serves.

The cache misses an edit to a compiled function that another file calls, so keep the two in one file.
"""

from svm._compiled import compiled as compiled
