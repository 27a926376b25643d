core_sources += files(
  'boxes.c',
  'fruit.c',
  'outline.c',
)
