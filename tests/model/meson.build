exports = static_library('exports', 'exports.c', dependencies: support, build_by_default: false)

foreach name : [
  'committee',
  'export',
  'new-rows',
  'predict',
  'intervals',
  'kept-rows',
  'threshold',
  'export-pictures',
  'export-sequences',
]
  program = executable('test-' + name, f'test-@name@.c', link_with: exports, dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options)
endforeach
