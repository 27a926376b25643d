core_sources += files(
  'sffcm.c',
  'superpixel-sums.c',
)
