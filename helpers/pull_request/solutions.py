"""What we would write in each cell. Our changes are in fixes.py, and our tests in data/answers/."""

description_42 = """Count load_state as a change of each parameter

After load_state, a NormalizedLinear went on predicting with its old weights.
It keeps its normalized rows until the weight's version changes, and load_state
set `data` directly, which left the version as it was. It now calls assign.
"""

description_34 = """Make windows follow the strides of the images

Conv2d and AvgPool2d gave wrong results for transposed images. windows() took
the pixels in the order of memory, but worked out strides from the shape, which
is right only for packed images. It now uses the array's own strides, so it
copies nothing for any layout.
"""

description_38 = """Keep conv2d's windows for its backward pass

Two calls on images of one size, before backward, gave a wrong weight gradient.
backward read a scratch buffer that had been given back, and that the second
call had filled again. conv2d now keeps a copy when a gradient may be wanted.
Prediction still copies nothing.
"""

description_45 = """Save which axis a quantized layer's scales belong to

A square layer with scales by column was loaded as if they were by row. The file
left out the axis, and load guessed it from the number of scales. The axis is now
saved. Older files load as before, so any with a square layer should be saved again
from the float model.
"""

description_31 = """Decode quantized weights a few rows at a time

A QuantizedLinear needed more memory to run than the Linear that it replaced,
because each call decoded the whole matrix to float32. An output needs only its
own row, so forward now decodes and multiplies 16 rows at a time.
"""

review_46 = {
    "decision": "request changes",
    "comment": """Thank you: fewer arrays in each step is worth having. But `state()` hands out
    each parameter's own array, with no copy. That was safe while every change made a new array.
    `subtract` writes into the old one, so a snapshot now changes as training goes on, and going
    back to the best weights does nothing. My test shows it in one step. Could `subtract` make a
    new array? Or `state()` could copy, but a waiting backward pass holds those arrays too. The
    velocity is private, so updating that in place is fine.""",
}

review_47 = {
    "decision": "request changes",
    "comment": """The stored list is dropped when this module is changed through an attribute or
    `append`. But it also depends on `layers`, a plain list that the README lets people edit, and
    on every module inside this one. After `model.layers[-1] = Linear(...)`, a new optimizer gets
    the old layer's parameters, and the new layer never trains. My test shows it. Catching every
    such change looks hard. Have you measured what the walk costs? It runs once for each
    optimizer, not once a step, so I would keep it.""",
}

review_49 = {
    "decision": "approve",
    "comment": """I looked for three things. A size that is not a multiple of 8 is fine, because
    `count` drops the spare bits. A transposed input is fine, because `ravel` and `reshape` both
    go by the order of the axes, and not that of memory. And the bits are a new array that the
    backward function keeps, so nothing can overwrite them. Tests of the first two would be
    welcome, but need not hold this up.""",
}
