core_sources += files(
  'metrics.c',
)
