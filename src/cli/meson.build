cli_sources = files(
  'cli.c',
  'data-arguments.c',
  'devices.c',
  'extract.c',
  'figure.c',
  'inspect.c',
  'main.c',
  'progress.c',
  'report.c',
  'reproduce-xiong.c',
  'train.c',
  'xiong-results.c',
)
