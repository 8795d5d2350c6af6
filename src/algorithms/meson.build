engine_sources += files(
  'cascor.c',
  'casper.c',
  'registry.c',
  'shared.c',
  'trainer.c',
)
