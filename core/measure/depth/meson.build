core_sources += files(
  'depth.c',
  'surface.c',
)
