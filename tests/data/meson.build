tables = static_library('tables', 'tables.c', dependencies: support, build_by_default: false)

foreach name : ['arrays', 'commands', 'formats', 'problems', 'readers', 'real-files', 'workbooks']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    link_with: tables,
    dependencies: support,
    build_by_default: false,
  )
  test(name, program, kwargs: test_options)
endforeach

program = executable(
  'test-data-page',
  'test-data-page.c',
  window_driver,
  link_with: tables,
  dependencies: [support, app],
  build_by_default: false,
)
test('data-page', with_display, args: program, priority: 1, kwargs: test_options)
