engine_sources += files(
  'activation.c',
  'cascade.c',
  'measures.c',
  'members.c',
  'metrics.c',
  'network.c',
  'predict.c',
  'score.c',
  'sketch.c',
  'trim.c',
)
