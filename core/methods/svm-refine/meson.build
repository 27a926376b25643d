core_sources += files(
  'boundary.c',
  'refine.c',
  'tile.c',
)
core_kernel_sources += files(
  'refine-kernels.c',
)
