core_sources += files(
  'decision.c',
  'edges.c',
  'enlarge.c',
)
core_kernel_sources += files(
  'enlarge-kernels.c',
)
