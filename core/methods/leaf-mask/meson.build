core_sources += files(
  'leaf-mask.c',
)
