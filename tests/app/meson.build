foreach name : [
  'window',
  'data-page',
  'train-page',
  'paste',
  'compare-page',
  'predict-page',
  'recovery',
  'desktop',
  'hanging-driver',
  'access',
  'monkey',
  'drawing',
  'enlarging',
  'frame',
  'help',
  'explain-page',
  'how-sure',
  'picture-pages',
  'forecasting',
]
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    window_driver,
    link_with: tables,
    dependencies: [support, app],
    build_by_default: false,
  )
  # ASan has its own heap, which the test of memory cannot measure.
  brief = name == 'monkey' and get_option('b_sanitize') != 'none' ? ['--runs=0', '--sequences=2'] : []
  test(name, with_display, args: [program, brief], priority: 1, kwargs: desktop_options)
endforeach
