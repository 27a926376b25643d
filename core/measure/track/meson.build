core_sources += files(
  'camera.c',
  'match.c',
  'objects.c',
  'track-set.c',
  'track.c',
  'tracker.c',
)
core_kernel_sources += files(
  'correlate-kernels.c',
)
