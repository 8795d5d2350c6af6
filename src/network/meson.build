engine_sources += files(
  'activation.c',
  'cascade.c',
  'measures.c',
  'members.c',
  'metrics.c',
  'network.c',
  'predict.c',
  'score.c',
  'size-text.c',
  'sketch.c',
  'steps.c',
  'trim.c',
)
