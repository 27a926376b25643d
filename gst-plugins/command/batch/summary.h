/* What a batch says when it ends. */
#pragma once

#include <agriseg/findings.h>

typedef struct {
  gint64 start_time;
  guint64 n_pictures, n_videos, n_frames, n_failed;
  guint64 n_regions, n_with_leaf, n_doubtful;
  double severity_sum;
  GTree *diagnoses; /* from a label to how many frames have it */
} Summary;

void summary_init (Summary *summary);
void summary_clear (Summary *summary);
void summary_add (Summary *summary, const AgsFindings *findings);
void summary_print (const Summary *summary);
