foreach name : ['export', 'predict']
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, kwargs: test_options)
endforeach

program = executable(
  'test-predict-page',
  'test-predict-page.c',
  window_driver,
  dependencies: [support, app],
  build_by_default: false,
)
test('predict-page', with_display, args: program, priority: 1, kwargs: test_options)
