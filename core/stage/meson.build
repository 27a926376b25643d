core_sources += files(
  'analysis.c',
  'boxes.c',
  'detections.c',
  'findings.c',
  'model.c',
  'params.c',
  'stage.c',
)
