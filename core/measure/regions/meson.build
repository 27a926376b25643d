core_sources += files(
  'describe.c',
  'detected.c',
  'instances.c',
  'leaves.c',
  'outline.c',
  'regions.c',
  'scale.c',
  'shape.c',
  'split.c',
  'tag-fit.c',
  'tag.c',
  'touching.c',
  'warnings.c',
)
core_kernel_sources += files(
  'simplify-kernels.c',
  'sums-kernels.c',
)
