engine_sources += files(
  'by-hand.c',
  'crew.c',
  'folder.c',
  'folds.c',
  'gedeon.c',
  'methods.c',
  'plan.c',
  'statistics.c',
  'study.c',
  'tables.c',
  'trial.c',
)
