stand_in_driver = shared_module(
  'stand-in-driver',
  'stand-in-driver.c',
  name_prefix: '',
  dependencies: [dependency('gmodule-no-export-2.0', include_type: 'system'), cc.find_library('m')],
  build_by_default: false,
)

desktop_options = test_options + {'depends': [cli, schemas, stand_in_driver, manual, desktop_files]}

foreach name : ['drivers', 'saving', 'integration']
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: desktop_options)
endforeach

foreach name : ['recovery', 'session', 'access', 'monkey']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    window_driver,
    dependencies: [support, app],
    build_by_default: false,
  )
  # ASan has its own heap, which the test of memory cannot measure.
  brief = name == 'monkey' and get_option('b_sanitize') != 'none' ? ['--runs=0', '--sequences=2'] : []
  test(name, with_display, args: [program, brief], kwargs: desktop_options)
endforeach
