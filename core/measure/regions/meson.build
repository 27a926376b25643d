core_sources += files(
  'describe.c',
  'instances.c',
  'leaves.c',
  'outline.c',
  'regions.c',
  'shape.c',
  'split.c',
)
core_kernel_sources += files(
  'simplify-kernels.c',
  'sums-kernels.c',
)
