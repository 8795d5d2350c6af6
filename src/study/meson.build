engine_sources += files(
  'folder.c',
  'folds.c',
  'from-runs.c',
  'gedeon.c',
  'methods.c',
  'plan.c',
  'statistics.c',
  'study-runner.c',
  'study.c',
  'tables.c',
  'trial.c',
)
