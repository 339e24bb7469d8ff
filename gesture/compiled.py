"""numba's compiler, cached as `svm` caches it. The two packages ship together, so one fallback serves."""

from svm._compiled import compiled as compiled
