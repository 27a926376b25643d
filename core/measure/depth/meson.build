core_sources += files(
  'depth.c',
  'silhouette.c',
  'surface.c',
)
