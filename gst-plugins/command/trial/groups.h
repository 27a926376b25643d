/* Severity and incidence for each group of a trial. The unit is the leaf. */
#pragma once

#include <agriseg/findings.h>

typedef struct {
  char *name; /* UTF-8 */
  guint n_pictures, n_doubtful;
  GArray *severities; /* of double, for each leaf */
} Group;

/* In percent; NAN where the leaves are too few. */
typedef struct {
  double mean, deviation;
  double quartiles[5]; /* from the least to the greatest */
  double incidence, incidence_low, incidence_high; /* with Wilson's 95% interval */
} GroupFigures;

/* An array of Group, in the order in which people count. */
GPtrArray *groups_new (void);

/* Returns the group, which is made if need be. */
Group *groups_add (GPtrArray *groups, const char *name, const AgsFindings *findings);

/* Sorts its severities too. */
GroupFigures group_figures (Group *group);
