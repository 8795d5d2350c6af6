stand_in_driver = shared_module(
  'stand-in-driver',
  'stand-in-driver.c',
  name_prefix: '',
  dependencies: [dependency('gmodule-no-export-2.0', include_type: 'system'), cc.find_library('m')],
  build_by_default: false,
)

foreach name : ['drivers']
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options + {'depends': [cli, stand_in_driver]})
endforeach
