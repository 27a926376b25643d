core_sources += files(
  'gradient.c',
  'mmgr.c',
  'saliency.c',
)
core_kernel_sources += files(
  'gradient-kernels.c',
)
