core_sources += files(
  'components.c',
  'fill.c',
)
core_kernel_sources += files(
  'components-kernels.c',
)
