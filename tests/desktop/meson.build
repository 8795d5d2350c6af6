desktop_options = test_options + {'depends': [cli, schemas, stand_in_driver, manual, desktop_files]}

foreach name : ['integration', 'run-script']
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: desktop_options)
endforeach
