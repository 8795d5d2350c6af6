# The registry, in the order that users see: each descriptor's name after "cas_", and its file.
registry = {
  'auto': 'auto/auto.c',
  'casper': 'casper.c',
  'cascor': 'cascor.c',
  'epnet': 'epnet/epnet.c',
  'mlp': 'baselines.c',
  'linear': 'baselines.c',
  'cascade2': 'cascor.c',
  'sibling_cascor': 'cascor.c',
  'layered_casper': 'casper.c',
  'rcc': 'rcc.c',
  'locc': 'locc.c',
  'symlocc': 'locc.c',
}

rows = []
foreach name, file : registry
  rows += f'X(cas_@name@)'
  engine_sources += files(file)
endforeach
configure_file(output: 'registered.h', configuration: {'CAS_ALGORITHMS(X)': ' '.join(rows)})

engine_sources += files(
  'algorithm.c',
  'auto/bins.c',
  'auto/blend.c',
  'auto/booster.c',
  'auto/cascades.c',
  'auto/cv-candidate.c',
  'auto/effort.c',
  'auto/folds.c',
  'auto/layers.c',
  'auto/lessons.c',
  'auto/rule-network.c',
  'auto/rules.c',
  'auto/search.c',
  'auto/sizes.c',
  'auto/student.c',
  'auto/tree.c',
  'baseline-score.c',
  'committee.c',
  'common-settings.c',
  'cut.c',
  'encoder.c',
  'epnet/evolution.c',
  'epnet/genome.c',
  'epnet/offspring-training.c',
  'frontier.c',
  'growth.c',
  'init.c',
  'input-spread.c',
  'journal.c',
  'mean-readout.c',
  'objective.c',
  'population.c',
  'prune.c',
  'registry.c',
  'resume-state.c',
  'sheets.c',
  'tape.c',
  'trainer.c',
)
