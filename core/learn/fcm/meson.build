core_sources += files(
  'fcm.c',
)
core_kernel_sources += files(
  'fcm-kernels.c',
)
