core_sources += files(
  'border.c',
  'evidence.c',
  'judge.c',
  'leaf.c',
  'tissue.c',
)
core_kernel_sources += files(
  'evidence-kernels.c',
  'judge-kernels.c',
  'leaf-kernels.c',
)
