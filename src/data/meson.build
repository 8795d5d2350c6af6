engine_sources += files(
  'calendar.c',
  'cell.c',
  'column.c',
  'conventions.c',
  'deck.c',
  'describe.c',
  'draft.c',
  'effects.c',
  'encode.c',
  'encoding-json.c',
  'encoding.c',
  'feature.c',
  'fitting.c',
  'problem.c',
  'remarks.c',
  'roles.c',
  'split.c',
  'spread.c',
  'table.c',
  'tails.c',
  'texts.c',
)

subdir('formats')
subdir('typing')
