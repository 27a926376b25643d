core_sources += files(
  'csv.c',
  'export.c',
  'fields.c',
  'json.c',
  'number.c',
  'rows.c',
  'source.c',
  'visit.c',
)
install_data('record.schema.json')
