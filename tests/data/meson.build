tables = static_library('tables', 'tables.c', dependencies: support, build_by_default: false)

foreach name : [
  'arrays',
  'commands',
  'encoding',
  'formats',
  'problems',
  'readers',
  'real-files',
  'splits',
  'workbooks',
]
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    link_with: tables,
    dependencies: support,
    build_by_default: false,
  )
  test(name, program, kwargs: test_options)
endforeach
