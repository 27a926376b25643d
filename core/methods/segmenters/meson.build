core_sources += files(
  'bins.c',
  'edges.c',
  'exg-otsu.c',
  'index.c',
  'pixel-fcm.c',
  'verdict.c',
)
core_kernel_sources += files(
  'index-kernels.c',
)
