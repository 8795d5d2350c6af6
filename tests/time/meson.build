foreach name : [
  'series',
  'rcc',
  'sequences',
  'ts',
  'forecast',
  'forecast-runs',
  'sequence-studies',
  'forecast-figure',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options)
endforeach
