core_sources += files(
  'domains.c',
  'leaders.c',
  'merge.c',
  'nr.c',
  'swarm.c',
)
core_kernel_sources += files(
  'relations-kernels.c',
)
