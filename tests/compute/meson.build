stand_in_driver = shared_module(
  'stand-in-driver',
  'stand-in-driver.c',
  name_prefix: '',
  dependencies: [dependency('gmodule-no-export-2.0', include_type: 'system'), cc.find_library('m')],
  build_by_default: false,
)

programs = {}
foreach name : ['backends', 'gradients', 'wide-backend', 'drivers']
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  programs += {name: program}
  test(name, program, kwargs: test_options + {'depends': [cli, stand_in_driver]})
endforeach

test(
  'oclgrind',
  under_oclgrind,
  args: [programs['backends'], '--run-prefix', '/backends/opencl'],
  suite: 'slow',
  priority: 1,
  kwargs: test_options,
)

test(
  'wide-oclgrind',
  under_oclgrind,
  args: [programs['wide-backend'], '--run-prefix', '/wide/opencl'],
  suite: 'slow',
  kwargs: test_options,
)
