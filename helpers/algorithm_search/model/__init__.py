"""How TensorFlow chooses a convolution algorithm, and remembers it. Read in this order:

1. gemm.py: one algorithm that needs scratch, in a few lines.
2. scratch.py: who lends that memory, and what happens when there is too little.
3. miopen.py: AMD's library, and its search.
4. ops.py: one call, from the cache to the run.
5. rocm.py: that call on AMD's GPUs. `RocmBefore` and `Rocm` are the pull request.
6. autotune.py: the config on each side of the pull request, and the cache.
7. cuda.py: the same call on NVIDIA's GPUs, which never needed the size to be stored.

The other algorithms, the layer's shapes and the clocks are one folder up. You can do without them.
"""
