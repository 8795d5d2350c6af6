programs = {}
foreach name : [
  'statistics',
  'studies',
  'study-scores',
  'reports',
  'threads',
  'kept',
  'outside',
  'sweeps',
  'documents',
  'ranks',
  'study-figures',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  programs += {name: program}
  test(name, program, kwargs: test_options)
endforeach

test(
  'reproduce',
  programs['reports'],
  args: ['-m', 'slow', '-p', '/reports/reproduce-gedeon'],
  suite: 'slow',
  kwargs: test_options,
)
