/* Boyer and Moore's majority vote: it finds the label that more than half of the votes name, with
 * no list of labels. Zeroed at first. */
#pragma once

#include <glib.h>

typedef struct {
  const char *label; /* interned */
  gint64 lead;
} AgsMajority;

static inline void
ags_majority_vote (AgsMajority *majority, const char *label)
{
  if (majority->lead == 0)
    majority->label = label;
  majority->lead += majority->label == label ? 1 : -1;
}
