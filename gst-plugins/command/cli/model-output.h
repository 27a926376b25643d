/* The model file that a trainer writes, and the credit that goes into it. */
#pragma once

#include <agriseg/stage.h>

typedef struct {
  char *path, *credit, *licence;
} ModelOutput;

/* clang-format off */
#define MODEL_OUTPUT_ENTRIES(output) \
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &(output).path, "The model to write", "MODEL" }, \
  { "credit", 0, 0, G_OPTION_ARG_FILENAME, &(output).credit, \
    "Who made the pictures, to keep in the model", "TEXT" }, \
  { "licence", 0, 0, G_OPTION_ARG_FILENAME, &(output).licence, "The pictures' licence", "TEXT" }
/* clang-format on */

/* Makes the credit and licence valid UTF-8. On bad usage it says why and returns FALSE. The caller
 * claims the path. */
gboolean model_output_settle (ModelOutput *output);
gboolean model_output_save (const ModelOutput *output, const AgsModel *model, GError **error);
void model_output_clear (ModelOutput *output);
