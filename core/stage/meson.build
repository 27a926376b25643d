core_sources += files(
  'analysis.c',
  'boxes.c',
  'findings.c',
  'model.c',
  'params.c',
  'stage.c',
)
