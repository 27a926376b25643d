core_sources += files(
  'classifier.c',
  'disease.c',
  'encoder.c',
  'export.c',
  'fit.c',
  'paper-features.c',
  'payload.c',
  'recipes.c',
  'steady.c',
  'surface.c',
  'training.c',
)
core_kernel_sources += files(
  'surface-kernels.c',
)
