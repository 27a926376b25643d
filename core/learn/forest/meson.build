core_sources += files(
  'backbone.c',
  'bagging.c',
  'boost.c',
  'cascade.c',
  'examples.c',
  'instances.c',
  'maps.c',
  'pool.c',
  'texture.c',
  'views.c',
)
core_kernel_sources += files(
  'boost-kernels.c',
  'cascade-kernels.c',
  'maps-kernels.c',
  'texture-kernels.c',
)
