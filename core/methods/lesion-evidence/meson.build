core_sources += files(
  'evidence.c',
  'holes.c',
  'inference.c',
  'keyframe.c',
  'small-leaves.c',
)
core_kernel_sources += files(
  'evidence-kernels.c',
)
