#include "labels/legend.h"

#include "cli/cli.h"

#include <agriseg/analysis.h>

#define KEY_RED (KEY_COLOUR | 0xff0000)
#define NO_KEY G_MAXUINT32
#define MAX_KEYS_IN_FILE 1024

typedef struct {
  guint32 key;
  guint32 number; /* the key, unless that is a grey among the colours of PASCAL VOC */
  guint64 pixels;
  int palette_order; /* 0 if it is in no palette */
  int label;
} Entry;

struct Legend {
  GMutex lock;
  GHashTable *by_key; /* of Entry */
  GPtrArray *entries; /* the same, in the order of the classes once settled */
  gboolean has_mixed_file; /* one with two keys beside black and transparent */
  gboolean has_soft_edges;
  gboolean has_voc_colours;
};

Legend *
legend_new (void)
{
  Legend *legend = g_new0 (Legend, 1);

  g_mutex_init (&legend->lock);
  legend->by_key = g_hash_table_new (NULL, NULL);
  legend->entries = g_ptr_array_new_with_free_func (g_free);
  return legend;
}

void
legend_free (Legend *legend)
{
  g_mutex_clear (&legend->lock);
  g_hash_table_unref (legend->by_key);
  g_ptr_array_unref (legend->entries);
  g_free (legend);
}

static Entry *
find (const Legend *legend, guint32 key)
{
  return g_hash_table_lookup (legend->by_key, GUINT_TO_POINTER (key));
}

static Entry *
find_or_add (Legend *legend, guint32 key)
{
  Entry *entry = find (legend, key);

  if (!entry) {
    entry = g_memdup2 (&(Entry){ key, key }, sizeof (Entry));
    g_hash_table_insert (legend->by_key, GUINT_TO_POINTER (key), entry);
    g_ptr_array_add (legend->entries, entry);
  }
  return entry;
}

/* A black-and-white mask that was smoothed or saved as JPEG has many greys, but little of them. */
static gboolean
has_soft_edges (const Legend *file)
{
  guint64 all = 0, middle = 0;
  int n_dark = 0, n_light = 0;

  for (guint i = 0; i < file->entries->len; i++) {
    const Entry *entry = file->entries->pdata[i];

    if (entry->key > KEY_WHITE)
      return FALSE;
    all += entry->pixels;
    middle += entry->key >= 32 && entry->key < 224 ? entry->pixels : 0;
    n_dark += entry->key < 128;
    n_light += entry->key >= 128;
  }
  gboolean has_noisy_white = find (file, KEY_WHITE) && find (file, KEY_WHITE - 1);

  return ((n_dark >= 6 && n_light >= 6) || has_noisy_white) && middle * 5 < all;
}

gboolean
legend_add (Legend *legend, const Raster *raster, GError **error)
{
  g_autoptr (Legend) file = legend_new ();

  for (guint i = 0; i < raster->runs->len; i++) {
    const Run *run = &g_array_index (raster->runs, Run, i);

    find_or_add (file, run->key)->pixels += run->length;
    if (file->entries->len > MAX_KEYS_IN_FILE)
      return bad_data (
          error, "It has over %d colours, but a mask has one for each class", MAX_KEYS_IN_FILE);
  }

  g_mutex_lock (&legend->lock);
  legend->has_soft_edges |= has_soft_edges (file);
  legend->has_voc_colours |= raster->has_voc_colours;
  legend->has_mixed_file |=
      file->entries->len - !!find (file, 0) - !!find (file, KEY_TRANSPARENT) > 1;
  for (guint i = 0; i < file->entries->len; i++) {
    const Entry *seen = file->entries->pdata[i];
    Entry *entry = find_or_add (legend, seen->key);
    int order =
        GPOINTER_TO_INT (g_hash_table_lookup (raster->palette_order, GUINT_TO_POINTER (seen->key)));

    entry->pixels += seen->pixels;
    entry->palette_order = MAX (entry->palette_order, order);
  }
  g_mutex_unlock (&legend->lock);
  return TRUE;
}

/* Numbers go by value. Colours go by their place in a palette, or else red, green, blue. */
static gint64
rank (const Entry *entry)
{
  if (!(entry->key & KEY_COLOUR))
    return (gint64) entry->number << 32 | entry->key;
  return (gint64) (entry->palette_order ? entry->palette_order - 1 : G_MAXUINT16) << 32 |
      (~entry->key & (KEY_TRANSPARENT - 1));
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  gint64 first = rank (*(Entry *const *) a), second = rank (*(Entry *const *) b);

  return (first > second) - (first < second);
}

/* Black; else what is transparent; else the lowest number, or the commonest colour. */
static guint32
guess_background (const Legend *legend, guint32 unlabelled)
{
  const Entry *best = NULL;

  if (unlabelled != 0 && find (legend, 0))
    return 0;
  if (unlabelled == NO_KEY && find (legend, KEY_TRANSPARENT))
    return KEY_TRANSPARENT;
  for (guint i = 0; i < legend->entries->len; i++) {
    const Entry *entry = legend->entries->pdata[i];
    gboolean has_colours = entry->key & KEY_COLOUR && !entry->palette_order;

    if (entry->key != unlabelled && entry->key != KEY_TRANSPARENT &&
        (!best || (has_colours && entry->pixels > best->pixels)))
      best = entry;
  }
  return best && legend->entries->len > 1 ? best->key : 0;
}

static gboolean
spells_one_class (const Legend *legend, guint32 background)
{
  for (guint i = 0; i < legend->entries->len; i++) {
    guint32 key = ((Entry *) legend->entries->pdata[i])->key;

    if (key != background && key != KEY_TRANSPARENT && key != 1 && key != KEY_WHITE &&
        key != KEY_RED)
      return FALSE;
  }
  return !legend->has_mixed_file;
}

/* Among class numbers, as opposed to greys or colours chosen for the eye, 255 marks no label. */
static gboolean
numbers_its_classes (const Legend *legend)
{
  for (guint32 key = 1; key < 16; key++)
    if (find (legend, key))
      return TRUE;
  return FALSE;
}

static void
sort_entries (Legend *legend)
{
  for (guint i = 0; legend->has_voc_colours && i < legend->entries->len; i++) {
    Entry *entry = legend->entries->pdata[i];

    if (!find (legend, key_as_voc_class (entry->key)))
      entry->number = key_as_voc_class (entry->key);
  }
  g_ptr_array_sort (legend->entries, compare_entries);
}

GArray *
legend_keys (Legend *legend)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (guint32));

  sort_entries (legend);
  for (guint i = 0; i < legend->entries->len; i++)
    g_array_append_val (keys, ((Entry *) legend->entries->pdata[i])->key);
  return keys;
}

void
legend_set_label (Legend *legend, guint32 key, int label)
{
  legend->has_soft_edges = FALSE;
  find (legend, key)->label = label == LABEL_UNLABELLED ? -1 : label;
}

gboolean
legend_has_voc_colours (const Legend *legend)
{
  return legend->has_voc_colours;
}

guint32
legend_resolve (const Legend *legend, guint32 key)
{
  const Entry *voc = find (legend, key_as_voc_class (key));

  return !find (legend, key) && voc && voc->palette_order ? voc->key : key;
}

int
legend_settle (Legend *legend, const LabelOptions *options, GError **error)
{
  guint32 background = NO_KEY, unlabelled = NO_KEY;
  int n_classes = 0;

  sort_entries (legend);
  if ((options->unlabelled && !key_parse (options->unlabelled, &unlabelled)) ||
      (options->background && !key_parse (options->background, &background))) {
    bad_data (error, "For masks, --background and --unlabelled take a number or a #rrggbb colour");
    return -1;
  }
  background = legend_resolve (legend, background);
  unlabelled = legend_resolve (legend, unlabelled);
  if (background == NO_KEY)
    background = guess_background (legend, unlabelled);

  gboolean one_class = spells_one_class (legend, background);

  if (unlabelled == NO_KEY && !one_class && !legend->has_soft_edges && numbers_its_classes (legend))
    unlabelled = KEY_WHITE;
  for (guint i = 0; i < legend->entries->len; i++) {
    Entry *entry = legend->entries->pdata[i];

    if (legend->has_soft_edges && entry->key <= KEY_WHITE)
      entry->label = (entry->key >= 128) != (background >= 128 && background <= KEY_WHITE);
    else if (entry->key == background)
      entry->label = LABEL_BACKGROUND;
    else if (entry->key == unlabelled || entry->key == KEY_TRANSPARENT)
      entry->label = -1;
    else
      entry->label = one_class || legend->has_soft_edges ? 1 : n_classes + 1;
    n_classes = MAX (n_classes, entry->label);
  }
  if (n_classes <= AGS_MAX_CLASSES)
    return n_classes;
  bad_data (error, "The masks hold %d values or colours, and the limit is %d classes", n_classes,
      AGS_MAX_CLASSES);
  return -1;
}

guint32
legend_key (const Legend *legend, int label)
{
  guint i = 0;

  while (((Entry *) legend->entries->pdata[i])->label != label)
    i++;
  return ((Entry *) legend->entries->pdata[i])->number;
}

char *
legend_describe (const Legend *legend, const char *const *classes)
{
  if (legend->has_soft_edges)
    return g_strdup ("The masks have soft edges, which are cut at half");
  if (legend->entries->len <= 2 && find (legend, 0))
    return NULL;

  GString *line = g_string_new ("In the masks");

  for (guint i = 0; i < legend->entries->len; i++) {
    const Entry *entry = legend->entries->pdata[i];
    g_autofree char *key = key_to_string (entry->number);
    const char *meaning = entry->label < 0 ? "unlabelled" : "background";

    g_string_append_printf (
        line, ", %s is %s", key, entry->label > 0 ? classes[entry->label - 1] : meaning);
  }
  return g_string_free (line, FALSE);
}

void
legend_paint (const Legend *legend, const Raster *raster, AgsPlane *plane)
{
  const Run *run = (const Run *) raster->runs->data;

  for (int y = 0; y < raster->height; y++)
    for (int x = 0; x < raster->width; x += run++->length) {
      const Entry *entry = find (legend, run->key);

      memset ((guint8 *) ags_plane_row (plane, y) + x,
          entry && entry->label >= 0 ? entry->label : LABEL_UNLABELLED, run->length);
    }
}
