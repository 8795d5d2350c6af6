#pragma once

/* Compiles and runs the C export, runs the ONNX export in ONNX Runtime, and sets both against the
 * product's own predictions. Rows and answers travel as cells that end in 0x1F, in rows that end in
 * 0x1E. The rows start with the columns' names. An answer is a label and then the outputs, and the
 * first one has the outputs' names. */

#include "model/prediction.h"

#define CELL_END "\037"
#define ROW_END "\036"

/* In the test's folder. It must succeed. */
void shell(const char *line);

/* Writes STEM.c and STEM.onnx, and runs the first on STEM.rows, which the prediction is of. */
void export_and_check_c(const CasPrediction *prediction, const char *stem);

/* Python starts slowly, so it runs once for all the files of a test. FALSE if the test is skipped.
 */
gboolean run_onnx_runtime(void);

/* `format` is "c" or "onnx". */
void assert_answers(const CasPrediction *prediction, const char *stem, const char *format);
