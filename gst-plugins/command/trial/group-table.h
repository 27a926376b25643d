/* The report's table of groups, with a plot of severity in each row. */
#pragma once

#include "trial/groups.h"

extern const char group_table_style[];

/* Group i links to the anchor "g<i>". @heading is UTF-8. */
void group_table_append (GString *out, const GPtrArray *groups, const char *heading);
