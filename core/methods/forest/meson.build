core_sources += files(
  'bagging-train.c',
  'calibrate.c',
  'cascade-train.c',
  'detect.c',
  'forest.c',
  'format.c',
  'harvest.c',
  'predict.c',
  'train.c',
)
