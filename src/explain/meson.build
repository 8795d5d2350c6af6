engine_sources += files(
  'explained-rows.c',
)
