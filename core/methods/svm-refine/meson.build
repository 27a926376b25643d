core_sources += files(
  'boundary.c',
  'instances.c',
  'refine.c',
  'tile.c',
)
core_kernel_sources += files(
  'refine-kernels.c',
)
