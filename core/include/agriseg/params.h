/* A parameter is declared once, in a table beside its struct. The defaults, the `published`
 * preset, the element's property and its line in the manual all come from that entry. */
#pragma once

#include <glib-object.h>

#include <math.h>

G_BEGIN_DECLS

typedef enum {
  AGS_PRESET_DEFAULT, /* arranged to be right on real pictures */
  AGS_PRESET_PUBLISHED, /* the paper's steps and constants */
} AgsPreset;

typedef enum {
  AGS_PARAM_TYPE_BOOL,
  AGS_PARAM_TYPE_INT,
  AGS_PARAM_TYPE_DOUBLE,
  AGS_PARAM_TYPE_CHOICE,
  AGS_PARAM_TYPE_GROUP, /* a nested struct with a table of its own */
} AgsParamType;

typedef struct {
  const char *type_name; /* for the GType */
  const GEnumValue *values; /* value, description, short name; ends with { 0 } */
} AgsChoices;

/* A table ends with { 0 }. */
typedef struct _AgsParam {
  const char *name; /* the field's; as a property it has hyphens */
  gsize offset;
  AgsParamType type;
  double minimum, maximum, by_default, published;
  const char *description;
  const AgsChoices *choices;
  const struct _AgsParam *group;
} AgsParam;

/* As a published value: the paper has no say, so the preset leaves the parameter alone. */
#define AGS_ANY NAN

/* clang-format off */
#define AGS_PARAM_BOOL(Struct, field, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_BOOL, 0, 1, by_default, published, description }
#define AGS_PARAM_INT(Struct, field, minimum, maximum, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_INT, minimum, maximum, by_default, published, \
    description }
#define AGS_PARAM_DOUBLE(Struct, field, minimum, maximum, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_DOUBLE, minimum, maximum, by_default, \
    published, description }
#define AGS_PARAM_CHOICE(Struct, field, choices, by_default, published, description) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_CHOICE, 0, 0, by_default, published, \
    description, choices }
#define AGS_PARAM_GROUP(Struct, field, table) \
  { #field, offsetof (Struct, field), AGS_PARAM_TYPE_GROUP, .group = table }
/* clang-format on */

#define AGS_PARAM_SEED(Struct) \
  AGS_PARAM_INT (Struct, seed, 0, G_MAXINT, 0, AGS_ANY, "Seed of the random numbers")
#define AGS_PARAM_ANALYSIS_SIZE(Struct, by_default) \
  AGS_PARAM_INT (Struct, analysis_size, 0, 32767, by_default, 0, \
      "Longest side of the coarse planes in pixels (0 = the frame's)")

/* Of fuzzy c-means, which several stages use. */
typedef struct {
  int clusters;
  double fuzziness; /* m, 1 or more */
  double alpha; /* of Yager's non-membership, in (0, 1]; below 1 makes it intuitionistic */
  double tolerance; /* stop when no membership moves by this much */
  int max_iterations;
} AgsFcmParams;

/* Every entry of @table and its groups, as AgsParam with offsets from the outer struct. */
GArray *ags_params_flatten (const AgsParam *table);

/* Sets every field of @params. */
void ags_params_init (const AgsParam *table, gpointer params, AgsPreset preset);

double ags_param_get (const AgsParam *param, gconstpointer params);
void ags_param_set (const AgsParam *param, gpointer params, double value);

G_END_DECLS
