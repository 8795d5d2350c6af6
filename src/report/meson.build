engine_sources += files(
  'command.c',
  'document.c',
  'galley.c',
  'html.c',
  'model-card.c',
  'pdf.c',
  'references.c',
  'report.c',
  'study-report.c',
  'study-results.c',
)
