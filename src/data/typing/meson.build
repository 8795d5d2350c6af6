engine_sources += files(
  'amount.c',
  'date.c',
  'duration.c',
  'label-matching.c',
  'labels.c',
  'marks.c',
  'name-matching.c',
  'notation.c',
  'reports.c',
  'typing.c',
  'units.c',
  'words.c',
)
