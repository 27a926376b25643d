/* The files that are saved for each input: masks, annotated copies and LabelMe labels. */
#pragma once

#include "batch/inputs.h"
#include "cli/claims.h"
#include "pipeline/result.h"

/* Each may be NULL. */
typedef struct {
  char *masks, *labelme; /* folders */
  char *annotated; /* a folder, or the file for the only input */
} SaveOptions;

typedef struct {
  const SaveOptions *options;
  Claims *claims;
  int n_replaced; /* atomic: files that were there before */
} Saving;

/* Names and claims the files of @inputs. Errors are for claims_refuse (). */
gboolean saving_plan (Saving *saving, GArray *inputs, GError **error);

/* Saves what was asked for of one frame, but for an annotated video. @original is the frame before
 * seg-overlay. Safe from any thread. */
gboolean saving_save_frame (Saving *saving, const Input *input, GstSample *original,
    const Result *result, AgsContext *context, GError **error);

/* Where the annotated copy of @input goes, or NULL. */
char *saving_annotated_path (const Saving *saving, const Input *input);
