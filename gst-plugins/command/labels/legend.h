/* What the keys of a set of masks mean. One mask cannot tell, so the legend sees them all first. */
#pragma once

#include "labels/labels.h"
#include "labels/raster.h"

typedef struct Legend Legend;

Legend *legend_new (void);
void legend_free (Legend *legend);

/* Safe from any thread, and the order of the calls makes no difference. */
gboolean legend_add (Legend *legend, const Raster *raster, GError **error);

/* Settles the meaning of every key, and returns the number of classes, or -1. */
int legend_settle (Legend *legend, const LabelOptions *options, GError **error);

/* Instead of that, a label map may give each key its label. The keys come in order. */
GArray *legend_keys (Legend *legend);
void legend_set_label (Legend *legend, guint32 key, int label);

/* Whether any class number was read from a colour. */
gboolean legend_has_voc_colours (const Legend *legend);

/* The key that the masks have for @key, which may be a grey that stands for a VOC class. */
guint32 legend_resolve (const Legend *legend, guint32 key);

/* The class number or colour that stands for class @label. */
guint32 legend_key (const Legend *legend, int label);

/* A line for the user to check, or NULL if the masks hold only a background and one class. */
char *legend_describe (const Legend *legend, const char *const *classes);

/* @plane has the raster's size. */
void legend_paint (const Legend *legend, const Raster *raster, AgsPlane *plane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Legend, legend_free)
