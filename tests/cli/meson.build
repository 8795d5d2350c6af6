foreach name : [
  'cli',
  'saving',
  'signals',
  'explain',
  'examples',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, suite: name == 'examples' ? 'slow' : [], kwargs: test_options)
endforeach
