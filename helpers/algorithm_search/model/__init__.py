"""How TensorFlow chooses a convolution algorithm, and remembers it. Start with the first three.

1. rocm.py: one call on an AMD GPU, from top to bottom. `RocmBefore` and `Rocm` are the change.
2. miopen.py: AMD's library, and its search.
3. cuda.py: the same call on an NVIDIA GPU, which never needed the size to be stored.
4. ops.py: the small steps that both calls share.
5. scratch.py: who lends the memory, and what happens when there is too little.
6. autotune.py: the config on each side of the change, and the cache.
7. layer.py: a layer's shapes and settings, which are the cache's key.
8. library.py: what the two vendors' libraries have in common.
9. gemm.py: one algorithm that needs scratch, in a few lines.
10. errors.py: the ways in which a call can fail.

One folder up are the other algorithms' arithmetic, the clocks, and the checks on arguments.
"""
