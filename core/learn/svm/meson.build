core_sources += files(
  'libsvm.c',
  'validation.c',
)
core_kernel_sources += files(
  'svm-kernels.c',
)
