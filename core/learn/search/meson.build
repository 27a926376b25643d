core_sources += files(
  'ant-colony.c',
  'search.c',
)
