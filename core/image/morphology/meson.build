core_sources += files(
  'distance.c',
  'octagon.c',
  'reconstruct.c',
  'watershed.c',
)
core_kernel_sources += files(
  'distance-kernels.c',
  'octagon-kernels.c',
  'reconstruct-kernels.c',
  'watershed-kernels.c',
)
