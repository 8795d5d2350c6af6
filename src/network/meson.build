engine_sources += files(
  'cascade.c',
  'metrics.c',
  'network.c',
  'predict.c',
  'sketch.c',
  'trim.c',
)
