engine_sources += files(
  'history.c',
  'recorder.c',
  'run-load.c',
  'run-save.c',
  'run.c',
  'runner.c',
  'timeline.c',
)
