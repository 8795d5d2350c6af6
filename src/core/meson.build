engine_sources += files(
  'dataset.c',
  'error.c',
  'file.c',
  'json.c',
  'locale.c',
  'memory.c',
  'parallel.c',
  'places.c',
  'random.c',
  'settings.c',
  'text-table.c',
  'zip.c',
)
