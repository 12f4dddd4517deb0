"""Functions of release 0.2 that are now methods of `Engine`."""

from helpers.saved_tensors.model.engine import Engine

add = Engine.add
add_slices = Engine.add_slices
arg_max = Engine.arg_max
arg_min = Engine.arg_min
axis_last = Engine.axis_last
cast = Engine.cast
cos = Engine.cos
div = Engine.div
floor = Engine.floor
less = Engine.less
log = Engine.log
log_sigmoid = Engine.log_sigmoid
mat_mul = Engine.mat_mul
match = Engine.match
mean = Engine.mean
mul = Engine.mul
relu = Engine.relu
reshape = Engine.reshape
sigmoid = Engine.sigmoid
sin = Engine.sin
step = Engine.step
sub = Engine.sub
sum = Engine.sum
sum_to = Engine.sum_to
tanh = Engine.tanh
tile_kernel = Engine.tile_kernel
transpose = Engine.transpose
zeros = Engine.zeros
