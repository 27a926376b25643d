core_sources += files(
  'outlines.c',
  'paint.c',
)
core_kernel_sources += files(
  'outlines-kernels.c',
  'paint-kernels.c',
)
