engine_sources += files(
  'baselines.c',
  'cascor.c',
  'casper.c',
  'epnet/epnet.c',
  'epnet/evolution.c',
  'epnet/genome.c',
  'epnet/nursery.c',
  'population.c',
  'registry.c',
  'shared.c',
  'trainer.c',
)
