"""Other right fixes for each issue, and shallow ones with words that their verdict must hold."""

from helpers.pull_request.fixes import FIXES

MODULE, LAYERS, TENSOR = "sprig/module.py", "sprig/layers.py", "sprig/tensor.py"
CONV, WINDOWS, SCRATCH = "sprig/conv.py", "sprig/windows.py", "sprig/scratch.py"
CODEC, QUANTIZED, CHECKPOINT = "sprig/codec.py", "sprig/quantized.py", "sprig/checkpoint.py"

LOADS = "parameter.data = np.array(state[name], np.float32)"
EACH = "for name, parameter in parameters.items():"
KEY = "key = (self.weight, self.weight.version)"
NEXT = "\n            "
RAVEL = 'images.ravel(order="K")'
PRODUCT = "product = x.data @ self.weight.decode().T"
GUESS = "axis = shape.index(len(scales))"
BORROW = "with borrow(patches.shape) as buffer:"
GRAD = "kernels_grad = (grad @ matrix).sum(axis=0)"
INPUTS = "self.weight.shape[1]"
BY_COLUMN = "(self.weight.scales if self.weight.axis else 1)"
NEEDS_GRAD = (CONV, "import Tensor, record", "import Tensor, needs_grad, record")
ROWS, NUMPY, _ = FIXES[31]
ROW_LENGTHS = (LAYERS, "", "def row_lengths(w): return (w**2).sum(1)[:, None].clip(1e-24) ** 0.5")
PACKS_NEW = (TENSOR, "asarray(data, np.float32)", "asarray(data, 'f4', 'C')")
PACKS_ASSIGNED = (TENSOR, "array(values, np.float32)", "array(values, 'f4', order='C')")
PACKS_LOADED = (MODULE, LOADS, "parameter.data = np.array(state[name], 'f4', order='C')")


def in_blocks(size, decode="self.weight.decode(slice(i, i + size))", axis=-1):
    parts = f"[x.data @ {decode}.T for i in range(0, self.weight.shape[0], size)]"
    product = f"product = np.concatenate({parts}, axis={axis})"
    return (QUANTIZED, PRODUCT, f"size = {size}\n        {product}")


FIXES_THAT_PASS = {
    "issue_42": {
        "counts by hand": [(MODULE, LOADS, f"{LOADS}{NEXT}parameter.version += 1")],
        "keys on the values": [(LAYERS, KEY, "key = self.weight.data.tobytes()")],
        "counts in a setter": [
            (
                TENSOR,
                "    def assign(",
                "    def __setattr__(self, name, value):\n"
                "        super().__setattr__(name, value)\n"
                "        if name == 'data':\n"
                "            self.version = getattr(self, 'version', 0) + 1\n\n"
                "    def assign(",
            )
        ],
    },
    "issue_34": {
        "ravels in C order": [(WINDOWS, RAVEL, "images.ravel()")],
        "uses NumPy's own view": [
            (
                WINDOWS,
                "    pixel = images.itemsize",
                "    slide = np.lib.stride_tricks.sliding_window_view\n"
                "    return slide(images, (size, size), (2, 3))[:, :, ::step, ::step]\n"
                "    pixel = images.itemsize",
            )
        ],
        "packs every tensor": [PACKS_NEW, PACKS_ASSIGNED, PACKS_LOADED],
    },
    "issue_38": {
        "makes the matrix again": [
            (CONV, GRAD, f"matrix = patches.reshape(batch, down * across, -1)\n        {GRAD}")
        ],
        "borrows only to predict": [
            NEEDS_GRAD,
            (
                CONV,
                BORROW,
                "from contextlib import nullcontext\n"
                "    own = needs_grad(weight) and nullcontext(np.empty(patches.shape, 'f4'))\n"
                "    with own or borrow(patches.shape) as buffer:",
            ),
        ],
    },
    "issue_45": {
        "saves the scales in their shape": [
            (
                CHECKPOINT,
                '"scales"] = layer.weight.scales',
                '"scales"] = np.expand_dims(layer.weight.scales, 1 - layer.weight.axis)',
            ),
            (
                CHECKPOINT,
                GUESS,
                "axis = int(len(scales) == 1) if scales.ndim == 2 else shape.index(len(scales))"
                f"{NEXT}scales = scales.ravel()",
            ),
        ],
    },
    "issue_31": {
        "one row at a time": [ROWS, NUMPY, in_blocks(1)],
        "a sixteenth at a time": [ROWS, NUMPY, in_blocks("-(-self.weight.shape[0] // 16)")],
        "64 rows at a time": [ROWS, NUMPY, in_blocks(64)],
        "a fixed number of weights": [ROWS, NUMPY, in_blocks(f"max(1, 30000 // {INPUTS})")],
    },
}

FIXES_THAT_FAIL = {
    "issue_42": {
        "no change": ([], "Now mend the library"),
        "a change elsewhere": ([(CONV, "", "# a note\n")], "still fails with your library"),
        "no cache": ([(LAYERS, "if key != self._cache_key:", "if True:")], "Please keep it"),
        "normalizes by hand": (
            [(LAYERS, KEY, "w = self.weight.data; return Tensor(w / row_lengths(w))"), ROW_LENGTHS],
            "squares the weights again",
        ),
        "clears only itself": (
            [(MODULE, LOADS, f"{LOADS}{NEXT}self._cache_key = None")],
            "deep inside a model",
        ),
        "clears every layer inside": (
            [(MODULE, LOADS, f"{LOADS}{NEXT}for _, m in self.walk(): m._cache_key = None")],
            "share one parameter",
        ),
        "counts only the first": (
            [(MODULE, LOADS, f"{LOADS}\n        next(iter(parameters.values())).version += 1")],
            "on either side",
        ),
        "counts only what is called a weight": (
            [(MODULE, LOADS, f"{LOADS}{NEXT}parameter.version += name.endswith('weight')")],
            "whatever it is called",
        ),
        "counts every model's loads": (
            [
                (MODULE, LOADS, f"{LOADS}{NEXT}Module.loads = object()"),
                (LAYERS, KEY, "key = (self.weight.version, getattr(Module, 'loads', 0))"),
            ],
            "its own weights",
        ),
        "loads no bias": (
            [(MODULE, LOADS, "if 'weight' in name: parameter.assign(state[name])")],
            "used to work",
        ),
        "loads while it checks": (
            [(MODULE, f"        {EACH}{NEXT}{LOADS}", "            parameter.assign(state[name])")],
            "used to work",
        ),
        "resets the version": (
            [(MODULE, LOADS, f"{LOADS}{NEXT}parameter.version = -1")],
            "loaded many times",
        ),
        "keys on the first weight": (
            [(LAYERS, KEY, "key = (self.weight.version, self.weight.data[0, 0])")],
            "swap places",
        ),
        "writes in place": (
            [(MODULE, LOADS, f"parameter.data[...] = state[name]{NEXT}parameter.version += 1")],
            "snapshot",
        ),
        "takes no copy": (
            [
                (
                    MODULE,
                    LOADS,
                    f"parameter.data = np.asarray(state[name]){NEXT}parameter.version += 1",
                )
            ],
            "used to work",
        ),
    },
    "issue_34": {
        "always copies": ([(WINDOWS, RAVEL, "images.flatten()")], "copy only when you must"),
        "copies every view": (
            [(WINDOWS, RAVEL, "(images if images.base is None else images.copy()).ravel()")],
            "copy only when you must",
        ),
        "copies in the tensor": (
            [(MODULE, "else Tensor(x))", "else Tensor(np.ascontiguousarray(x)))")],
            "come as a `Tensor`",
        ),
        "packs only for predict": (
            [
                (
                    "sprig/training.py",
                    "model(inputs).data",
                    "model(np.ascontiguousarray(inputs)).data",
                )
            ],
            "`predict` gives the right results",
        ),
        "packs only new tensors": ([PACKS_NEW], "a `Parameter` gets"),
        "packs all but loaded tensors": ([PACKS_NEW, PACKS_ASSIGNED], "a `Parameter` gets"),
        "gives a loss an axis": (
            [(TENSOR, "np.asarray(data,", "np.ascontiguousarray(data,")],
            "used to work",
        ),
        "copies for convolution": (
            [*FIXES[34], (CONV, "windows(x.data, size), 1", "windows(x.data.copy(), size), 1")],
            "copy only when you must",
        ),
        "cuts the gradient off": (
            [
                (LAYERS, f"{name}(x,", f"{name}(Tensor(np.ascontiguousarray(x.data)),")
                for name in ("conv2d", "avg_pool2d")
            ],
            "No gradient reaches",
        ),
        "only pooling": (
            [
                (
                    CONV,
                    "windows(x.data, size, step",
                    "windows(np.ascontiguousarray(x.data), size, step",
                )
            ],
            "`Conv2d` gives wrong",
        ),
        "only channels last": (
            [(WINDOWS, RAVEL, "images.ravel('C' if images.strides[1] == 4 else 'K')")],
            "`Conv2d` gives wrong",
        ),
        "looks only at the last stride": (
            [(WINDOWS, RAVEL, "images.ravel('K' if images.strides[3] == 4 else 'C')")],
            "Any two of the four",
        ),
        "looks only at the last two strides": (
            [(WINDOWS, RAVEL, "images.ravel('K' if images.strides[2:] == (row, 4) else 'C')")],
            "Any two of the four",
        ),
        "true strides of another array": (
            [
                (
                    WINDOWS,
                    "    return as_s",
                    "    image, channel, row, pixel = images.strides\n    return as_s",
                )
            ],
            "`Conv2d` gives wrong",
        ),
    },
    "issue_38": {
        "always copies": (
            [(CONV, "matrix.mT\n", "matrix.mT\n        matrix = matrix.copy()\n")],
            "each prediction now allocates",
        ),
        "takes the buffer for good": (
            [
                NEEDS_GRAD,
                (CONV, "import borrow", "import _idle, borrow"),
                (CONV, "matrix.mT\n", "matrix.mT\n    needs_grad(x, weight) and _idle.clear()\n"),
            ],
            "away for good",
        ),
        "a buffer for each input": (
            [
                (CONV, "borrow(patches.shape)", "borrow((*patches.shape, id(x.data)))"),
                (SCRATCH, "np.empty(shape,", "np.empty(shape[:-1],"),
            ],
            "images are new",
        ),
        "small batches only": (
            [*FIXES[38], (CONV, "needs_grad(x, weight)", "needs_grad(x, weight) and batch < 8")],
            "some sizes of batch",
        ),
        "only the first layer": (
            [*FIXES[38], (CONV, "needs_grad(x, weight)", "needs_grad(weight) > x.requires_grad")],
            "its input needs a gradient too",
        ),
        "copies every input": (
            [*FIXES[38], (CONV, "windows(x.data, size), 1", "windows(x.data.copy(), size), 1")],
            "as large as its input",
        ),
        "no sharing": (
            [(SCRATCH, "MAX_IDLE = 8", "MAX_IDLE = 0")],
            "each prediction now allocates",
        ),
        "two buffers in turn": (
            [
                (SCRATCH, "", "\nimport itertools\nturns = itertools.cycle([1, 2])\n"),
                (
                    SCRATCH,
                    "    buffer = _idle.pop",
                    "    real, shape = shape, (*shape, next(turns))\n    buffer = _idle.pop",
                ),
                (SCRATCH, "np.empty(shape,", "np.empty(real,"),
            ],
            "this many times",
        ),
        "keeps every copy": (
            [
                *FIXES[38],
                (CONV, "matrix.copy()", "matrix.copy(); KEPT.append(matrix)"),
                (CONV, "", "KEPT = []\n"),
            ],
            "piles up",
        ),
    },
    "issue_45": {
        "prefers columns": (
            [(CHECKPOINT, GUESS, "axis = int(len(scales) == shape[1])")],
            "other weights than it was saved with",
        ),
        "rows only when square": (
            [
                (
                    CODEC,
                    "    return min(",
                    "    if weights.shape[0] == weights.shape[1]:\n"
                    "        del candidates[1]\n    return min(",
                )
            ],
            "less accurate",
        ),
        "marks columns by the scales' sign": (
            [
                (
                    CHECKPOINT,
                    "= layer.weight.scales",
                    "= layer.weight.scales * (-1) ** layer.weight.axis",
                ),
                (
                    CHECKPOINT,
                    GUESS,
                    f"axis = 1 if scales[0] < 0 else shape.index(len(scales)){NEXT}"
                    "scales = abs(scales)",
                ),
            ],
            "one of its scales is zero",
        ),
        "forgets old files": (
            [FIXES[45][0], (CHECKPOINT, GUESS, 'axis = int(arrays[prefix + "scales_along"])')],
            "saved before your change",
        ),
        "pickles": (
            [
                *FIXES[45],
                (CHECKPOINT, "= layer.weight.axis", "= np.array(layer.weight.axis, object)"),
                (CHECKPOINT, "np.load(path)", "np.load(path, allow_pickle=True)"),
            ],
            "pickle",
        ),
        "saves the floats too": (
            [
                *FIXES[45],
                (
                    CHECKPOINT,
                    "= layer.weight.axis",
                    "= layer.weight.axis; arrays[prefix + 'w'] = layer.weight.decode()",
                ),
            ],
            "file has grown",
        ),
    },
    "issue_31": {
        "decodes once and keeps it": (
            [
                (
                    QUANTIZED,
                    "        self.bias = ",
                    "        self.floats = self.weight.decode()\n        self.bias = ",
                ),
                (QUANTIZED, "self.weight.decode().T", "self.floats.T"),
            ],
            "used to work",
        ),
        "keeps it, and follows a load": (
            [
                (
                    CODEC,
                    "    def decode(self) -> np.ndarray:",
                    "    def decode(self):\n        return self.floats\n\n"
                    "    @__import__('functools').cached_property\n    def floats(self):",
                )
            ],
            "holds far more",
        ),
        "blocks for one input only": (
            [ROWS, NUMPY, in_blocks("16 if len(x.data) == 1 else 10**6")],
            "three inputs",
        ),
        "blocks for small batches only": (
            [ROWS, NUMPY, in_blocks("16 if len(x.data) <= 3 else 10**6")],
            "a batch of a hundred",
        ),
        "multiplies by broadcasting": (
            [
                ROWS,
                NUMPY,
                in_blocks(32),
                (QUANTIZED, "[x.data @ ", "[(x.data[..., None] * "),
                (QUANTIZED, ".T for i", ".T).sum(axis=-2) for i"),
            ],
            "a batch of a hundred",
        ),
        "scales the input in place": (
            [
                ROWS,
                NUMPY,
                (QUANTIZED, PRODUCT, f"x.data *= {BY_COLUMN}\n        {PRODUCT}"),
                in_blocks(16, f"(self.weight.decode(slice(i, i + size)) / {BY_COLUMN})"),
            ],
            "changes the caller's input",
        ),
        "blocks for large layers only": (
            [ROWS, NUMPY, in_blocks("16 if min(self.weight.shape) >= 1000 else 10**6")],
            "a batch of a hundred",
        ),
        "sizes a block by the wrong axis": (
            [ROWS, NUMPY, in_blocks(f"max(1, {INPUTS} // 20)")],
            "oblong",
        ),
        "decodes some squares whole": (
            [
                ROWS,
                NUMPY,
                in_blocks(f"10**6 if self.weight.shape[0] == {INPUTS} > 1000 else 16"),
            ],
            "square",
        ),
        "has no rows in a block": ([ROWS, NUMPY, in_blocks(f"30000 // {INPUTS}")], "come to zero"),
        "guesses what the scales belong to": (
            [*FIXES[31], (CODEC, "self.axis == BY_ROW", "len(self.scales) == self.shape[0]")],
            "odd or equal",
        ),
        "leaves large layers alone": (
            [
                (
                    QUANTIZED,
                    "(model, Linear):",
                    "(model, Linear) and min(model.weight.shape) < 1000:",
                )
            ],
            "most need to be quantized",
        ),
        "takes only a batch of rows": ([ROWS, NUMPY, in_blocks(16, axis=1)], "one row by itself"),
        "slices after decoding": (
            [NUMPY, in_blocks(500, "self.weight.decode()[i : i + size]")],
            "still fails with your library",
        ),
        "drops the last rows": (
            [
                *FIXES[31],
                (QUANTIZED, "self.weight.shape[0], 16", "max(self.weight.shape[0] - 15, 1), 16"),
            ],
            "still fails with your library",
        ),
    },
}
