tables = static_library('tables', 'tables.c', 'writers.c', dependencies: support, build_by_default: false)

foreach name : [
  'archives',
  'arrays',
  'commands',
  'calendar',
  'encoding',
  'formats',
  'forms',
  'ods',
  'problems',
  'question',
  'readers',
  'real-files',
  'sheets',
  'split-rules',
  'splits',
  'typing',
  'workbooks',
  'xls',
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
