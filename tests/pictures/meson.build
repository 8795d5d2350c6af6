foreach name : [
  'fetch',
  'resnet',
  'resnet-opencl',
  'weights',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options + {'depends': [cli, schemas, stand_in_driver]})
endforeach
