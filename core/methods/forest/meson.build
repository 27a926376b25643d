core_sources += files(
  'bagging-train.c',
  'calibrate.c',
  'cascade-train.c',
  'defaults.c',
  'detect.c',
  'forest.c',
  'format.c',
  'predict.c',
  'samples.c',
  'train.c',
)
