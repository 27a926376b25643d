core_sources += files(
  'network.c',
  'payload.c',
  'tensor.c',
)
core_dot_product_sources += files(
  'layer-kernels.c',
)
