foreach name : [
  'fetch',
  'resnet',
  'weights',
  'picture-map',
  'decoding',
  'feature-cache',
  'picture-folders',
  'picture-sources',
  'locc',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options)
endforeach
