core_sources += files(
  'sffcm.c',
)
