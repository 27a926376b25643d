core_sources += files(
  'bins.c',
  'exg-otsu.c',
  'index.c',
  'pixel-fcm.c',
)
core_kernel_sources += files(
  'index-kernels.c',
)
